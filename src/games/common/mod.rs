//! What more than one game needs.

pub mod spreadsheet;
pub mod vectors;
