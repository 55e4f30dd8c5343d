//! The head-up display and the instruments.
