//! Places in a file, as lines and columns.

use std::{cell::OnceCell, fmt, ops::Range};

use memchr::memchr2_iter;
use serde::Serialize;

use crate::engine::text::is_invisible;

/// Of a longer line, such as minified JSON, this much is shown on either side of a mark.
const CONTEXT: usize = 120;

/// Lines are counted ahead in blocks of this many bytes, as an index of every line would rival the text in size.
const BLOCK: usize = 4096;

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
    pub line: usize,
    /// The line, safe to print, and the part of it to mark.
    pub excerpt: String,
    pub marked: Range<usize>,
}

pub struct Lines<'t> {
    pub text: &'t str,
    file: String,
    lines_before_block: OnceCell<Vec<usize>>,
}

impl<'t> Lines<'t> {
    pub fn new(file: String, text: &'t str) -> Self {
        Self { text, file, lines_before_block: OnceCell::new() }
    }

    fn ends_line(&self, index: usize) -> bool {
        match self.text.as_bytes().get(index) {
            Some(b'\n') => true,
            Some(b'\r') => self.text.as_bytes().get(index + 1) != Some(&b'\n'),
            _ => false,
        }
    }

    /// The number of the line that holds `offset`.
    fn line_at(&self, offset: usize) -> usize {
        let count = |Range { start, end }| {
            let bytes: &[u8] = self.text.as_bytes().get(start..self.text.len().min(end)).unwrap_or_default();
            memchr2_iter(b'\n', b'\r', bytes).filter(|index| self.ends_line(start + index)).count()
        };
        let lines_before_block = self.lines_before_block.get_or_init(|| {
            let (starts, mut lines) = ((0..=self.text.len()).step_by(BLOCK), 0);
            let before = starts.map(|start| {
                lines += count(start.saturating_sub(BLOCK)..start);
                lines
            });
            before.collect()
        });
        let block = offset / BLOCK;
        lines_before_block.get(block).copied().unwrap_or(0) + count(block * BLOCK..offset) + 1
    }

    pub fn problem(&self, offset: usize, message: String) -> Problem {
        let last = self.text.len().saturating_sub(1);
        Problem { file: Some(self.file.clone()), line: Some(self.line_at(offset.min(last))), message }
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        let line = self.line_at(span.start);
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
            line,
            marked: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        }
    }
}
