//! Tables in the manner of kubectl.

use textwrap::core::display_width;

use crate::engine::text::printable;

const GAP: usize = 2;

fn column_widths(rows: &[impl AsRef<[String]>]) -> Vec<usize> {
    let widest = |column| {
        let cells = rows.iter().filter_map(|row| row.as_ref().get(column));
        cells.map(|cell: &String| display_width(&printable(cell))).max()
    };
    (0..).map_while(widest).collect()
}

/// Of the widest line that the table can have.
pub fn width(rows: &[impl AsRef<[String]>]) -> usize {
    column_widths(rows).iter().map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
}

/// The first row is the heading.
pub fn render(rows: impl IntoIterator<Item: AsRef<[String]>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths = column_widths(&rows);
    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for (cell, width) in row.as_ref().iter().map(|cell| printable(cell)).zip(&widths) {
            line += &cell;
            line += &" ".repeat(width + GAP - display_width(&cell));
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
