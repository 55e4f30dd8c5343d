//! The flat-shaded graphics driver.
