//! Aircraft as data: tables, expressions and DAVE-ML.
