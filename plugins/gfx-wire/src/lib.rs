//! The vector-line graphics driver.
