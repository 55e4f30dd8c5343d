//! Aircraft from the few figures of a pilot's handbook.
