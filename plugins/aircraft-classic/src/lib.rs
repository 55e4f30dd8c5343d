//! The arcade flight model.
