//! Input past these is refused before it is parsed any further.

/// Of any text file.
pub const FILE_BYTES: usize = 1 << 30;
/// Of a TOML file. The parser also refuses nesting deeper than 80.
pub const TOML_BYTES: usize = 64 << 20;
/// Of an XML file.
pub const XML_BYTES: usize = 256 << 20;
/// Elements, comments and runs of text in an XML file.
pub const XML_NODES: u32 = 16_000_000;
/// Of XML elements within each other.
pub const XML_DEPTH: usize = 256;
/// Lines of title and notes above the header of a CSV file.
pub const CSV_TITLE_LINES: usize = 100;
