//! Places in a file, as lines and columns.

use std::{cell::OnceCell, fmt, ops::Range};

use serde::Serialize;

use crate::text::is_invisible;

/// Of a longer line, such as minified JSON, this much is shown on either side of a mark.
const CONTEXT: usize = 120;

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
    starts: OnceCell<Vec<usize>>,
}

impl<'t> Lines<'t> {
    pub fn new(file: String, text: &'t str) -> Self {
        Self { text, file, starts: OnceCell::new() }
    }

    /// The number of the line that holds `offset`, and where that line starts.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.starts.get_or_init(|| {
            let ends_line = |(index, end): &(usize, &str)| {
                *end == "\n" || self.text.as_bytes().get(index + 1) != Some(&b'\n')
            };
            self.text.match_indices(['\n', '\r']).filter(ends_line).map(|(index, _)| index + 1).collect()
        });
        let earlier = starts.partition_point(|start| *start <= offset);
        (earlier + 1, earlier.checked_sub(1).and_then(|index| starts.get(index)).copied().unwrap_or(0))
    }

    pub fn problem(&self, offset: usize, message: String) -> Problem {
        let last = self.text.len().saturating_sub(1);
        Problem { file: Some(self.file.clone()), line: Some(self.line_at(offset.min(last)).0), message }
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        let (line, line_start) = self.line_at(span.start);
        let part = |from: usize, to: usize| {
            let text = self
                .text
                .get(self.text.floor_char_boundary(from)..self.text.floor_char_boundary(to))
                .unwrap_or_default();
            let line = text.split(['\n', '\r']).next().unwrap_or_default();
            (line.replace(|c| c != '\t' && is_invisible(c), "\u{fffd}"), line.len() == text.len())
        };
        let (before, _) = part(line_start.max(span.start.saturating_sub(CONTEXT)), span.start);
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
