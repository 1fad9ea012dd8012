//! Places in a file, as lines and columns.

use std::{cell::OnceCell, fmt, ops::Range};

use memchr::memchr2_iter;
use serde::Serialize;

use crate::engine::text::is_invisible;

/// Of a longer line, such as minified JSON, this much is shown on either side of a mark.
const CONTEXT: usize = 120;

/// Lines are counted ahead in blocks of this many bytes, as an index of every line would rival the text in size.
const BLOCK: usize = 4096;

/// The name that stands for standard input where a file's would.
pub const STANDARD_INPUT: &str = "<stdin>";

/// Something said about a file or a cluster, rather than about a workload.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.message),
            (Some(file), None) => write!(f, "{file}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    /// `None` where only the file is known. The excerpt is then of what it renders to.
    pub line: Option<usize>,
    /// Of the mark, in characters from 1.
    pub column: usize,
    /// The line, safe to print, and the part of it to mark.
    pub excerpt: String,
    pub marked: Range<usize>,
}

impl Location {
    /// The column after the mark, which never leaves its line.
    pub fn end_column(&self) -> usize {
        self.column + self.excerpt.get(self.marked.clone()).map_or(0, |marked| marked.chars().count())
    }
}

#[derive(Clone, Copy)]
struct Position {
    line: usize,
    column: usize,
}

const START: Position = Position { line: 1, column: 1 };

pub struct Lines<'t> {
    pub text: &'t str,
    pub file: String,
    block_starts: OnceCell<Vec<Position>>,
}

impl<'t> Lines<'t> {
    pub fn new(file: String, text: &'t str) -> Self {
        Self { text, file, block_starts: OnceCell::new() }
    }

    fn ends_line(&self, index: usize) -> bool {
        match self.text.as_bytes().get(index) {
            Some(b'\n') => true,
            Some(b'\r') => self.text.as_bytes().get(index + 1) != Some(&b'\n'),
            _ => false,
        }
    }

    /// Where `bytes` end, given where they start.
    fn advance(&self, from: Position, bytes: Range<usize>) -> Position {
        let characters = |bytes: Range<usize>| {
            let start = self.text.ceil_char_boundary(bytes.start);
            self.text
                .get(start..self.text.ceil_char_boundary(bytes.end))
                .map_or(0, |text| text.chars().count())
        };
        let stretch =
            self.text.as_bytes().get(bytes.start..self.text.len().min(bytes.end)).unwrap_or_default();
        let breaks = memchr2_iter(b'\n', b'\r', stretch).map(|index| bytes.start + index);
        let (mut position, mut counted_to) = (from, bytes.start);
        for end in breaks.filter(|index| self.ends_line(*index)) {
            (position, counted_to) = (Position { line: position.line + 1, column: 1 }, end + 1);
        }
        position.column += characters(counted_to..bytes.end);
        position
    }

    fn position(&self, offset: usize) -> Position {
        let block_starts = self.block_starts.get_or_init(|| {
            let mut position = START;
            let starts = (0..=self.text.len()).step_by(BLOCK).map(|start| {
                position = self.advance(position, start.saturating_sub(BLOCK)..start);
                position
            });
            starts.collect()
        });
        let block = offset / BLOCK;
        self.advance(block_starts.get(block).copied().unwrap_or(START), block * BLOCK..offset)
    }

    pub fn problem(&self, offset: usize, message: String) -> Problem {
        let last = self.text.len().saturating_sub(1);
        Problem { file: Some(self.file.clone()), line: Some(self.position(offset.min(last)).line), message }
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        let Position { line, column } = self.position(span.start);
        let earliest = span.start.saturating_sub(CONTEXT);
        let line_start =
            (earliest..span.start).rfind(|index| self.ends_line(*index)).map_or(earliest, |end| end + 1);
        let part = |from: usize, to: usize| {
            let text = self
                .text
                .get(self.text.floor_char_boundary(from)..self.text.floor_char_boundary(to))
                .unwrap_or_default();
            let line = text.split(['\n', '\r']).next().unwrap_or_default();
            (line.replace(|c| c != '\t' && is_invisible(c), "\u{fffd}"), line.len() == text.len())
        };
        let (before, _) = part(line_start, span.start);
        let end = span.end.min(span.start + CONTEXT);
        let (marked, goes_on) = part(span.start, end);
        let after = if goes_on { part(end, end + CONTEXT).0 } else { String::new() };
        Location {
            file: self.file.clone(),
            line: Some(line),
            column,
            marked: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters_however_long_the_line() {
        for width in [0, 1, 3 * BLOCK] {
            let text = format!("a\r\n{}naïve\n", "é".repeat(width));
            let start = 3 + 2 * width;
            let at = Lines::new(String::new(), &text).locate(start..text.len());
            assert_eq!((at.line, at.column, at.end_column()), (Some(2), width + 1, width + 6));
        }
    }
}
