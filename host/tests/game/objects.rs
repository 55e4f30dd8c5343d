//! Objects in the engine.
