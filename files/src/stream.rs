//! Text that is read a piece at a time, by the same rules as a [`Text`](crate::Text).

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};

use crate::{Error, Result, limits};

const PIECE_BYTES: usize = 1 << 15;

/// A file that is within its limit, and its size.
pub(crate) fn open(path: &Path) -> Result<(File, u64)> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    limits::check_size(path, size)?;
    Ok((file, size))
}

/// Makes each `\r\n` and each `\r` a `\n`, in one piece of text after another.
#[derive(Default)]
pub(crate) struct LineEnds {
    after_return: bool,
}

impl LineEnds {
    pub fn unify(&mut self, bytes: &mut Vec<u8>) {
        if !self.after_return && !bytes.contains(&b'\r') {
            return;
        }
        bytes.retain_mut(|byte| {
            let is_second_half = self.after_return && *byte == b'\n';
            self.after_return = *byte == b'\r';
            if self.after_return {
                *byte = b'\n';
            }
            !is_second_half
        });
    }
}

/// Gives UTF-8 with `\n` for every line end, and one more `\n` at its own end.
pub(crate) struct Stream<R> {
    source: BufReader<R>,
    /// None once the source has ended.
    decoder: Option<Decoder>,
    line_ends: LineEnds,
    piece: VecDeque<u8>,
}

impl<R: Read> Stream<R> {
    pub fn new(source: R) -> Self {
        Stream {
            source: BufReader::with_capacity(PIECE_BYTES, source),
            decoder: Some(UTF_8.new_decoder()),
            line_ends: LineEnds::default(),
            piece: VecDeque::new(),
        }
    }
}

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| self.piece.is_empty()) {
            let bytes = self.source.fill_buf()?;
            let (room, is_end) = (decoder.max_utf8_buffer_length(bytes.len()), bytes.is_empty());
            let mut text = String::with_capacity(room.expect("a piece is small"));
            let (_, used, _) = decoder.decode_to_string(bytes, &mut text, is_end);
            self.source.consume(used);
            let mut piece = text.into_bytes();
            self.line_ends.unify(&mut piece);
            if is_end {
                piece.push(b'\n');
                self.decoder = None;
            }
            self.piece = piece.into();
        }
        self.piece.read(out)
    }
}
