//! Tables and text for people to read.

use comfy_table::{CellAlignment, Color, ColumnConstraint, ContentArrangement, Table, Width, presets};
use textwrap::core::display_width;

use super::table::{Cell, Tone};
use super::with_commas;

/// The room between two columns.
const GAP: u16 = 2;

/// Where text is shown. The default is a file or a pipe, which has no limit on its width, and no colour.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    pub width: Option<u16>,
    pub has_colour: bool,
}

impl Screen {
    /// Lays out a table. Numbers are aligned on the right. Text and headings wrap if the table would be too wide.
    pub fn table(self, header: &[&str], rows: &[Vec<Cell<'_>>]) -> String {
        let mut table = Table::new();
        table.force_no_tty().load_style(presets::NOTHING).set_header(header);
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| self.cell(cell))));
        if self.has_colour {
            table.enforce_styling().style_text_only();
        }
        let unwrapped_width: u32 =
            table.column_max_content_widths().iter().map(|&width| u32::from(width) + u32::from(GAP)).sum();
        // The gap after the last column is trimmed.
        let room = self.width.map(|width| width.saturating_add(GAP)).filter(|&room| u32::from(room) < unwrapped_width);
        if let Some(room) = room {
            table.set_width(room).set_content_arrangement(ContentArrangement::Dynamic);
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            let cells = || rows.iter().map(|row| &row[index]);
            column.set_padding((0, GAP));
            if cells().any(|cell| matches!(cell, Cell::Count(_) | Cell::Real(..))) {
                column.set_cell_alignment(CellAlignment::Right);
            }
            // When the table has to wrap, a column with no text to wrap gets a fixed width, so that its numbers and
            // statuses stay whole. A lone character such as `-` does not count as text.
            if room.is_some() && !cells().any(|cell| matches!(cell, Cell::Text(text) if text.len() > 1)) {
                let words = header[index].split(' ').map(display_width);
                let widest = words.chain(cells().map(|cell| cell_text(cell).len())).max().unwrap_or(0);
                column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(widest as u16 + GAP)));
            }
        }
        table.trim_fmt() + "\n"
    }

    fn cell(self, cell: &Cell<'_>) -> comfy_table::Cell {
        let plain = comfy_table::Cell::new(cell_text(cell));
        let Cell::Status(_, tone) = cell else { return plain };
        plain.fg(match tone {
            Tone::Good => Color::DarkGreen,
            Tone::Bad => Color::DarkRed,
            Tone::Over => Color::DarkYellow,
            Tone::Broken => Color::DarkMagenta,
            Tone::Open => Color::DarkCyan,
        })
    }

    /// Wraps the lines that are too long.
    pub fn fit(self, text: &str) -> String {
        let Some(width) = self.width.map(usize::from) else { return text.to_owned() };
        let options = textwrap::Options::new(width)
            .subsequent_indent("    ")
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let fit =
            |line: &str| if display_width(line) <= width { line.to_owned() } else { textwrap::fill(line, &options) };
        text.lines().map(|line| fit(line) + "\n").collect()
    }
}

fn cell_text(cell: &Cell<'_>) -> String {
    match cell {
        Cell::Count(count) => with_commas(*count),
        other => other.plain(&mut itoa::Buffer::new()).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_line_up_on_the_right() {
        let rows = [vec!["a".into(), 1234.into()], vec!["long".into(), 5.into()]];
        assert_eq!(Screen::default().table(&["x", "n"], &rows), "x         n\na     1,234\nlong      5\n");
    }

    #[test]
    fn on_a_narrow_screen_text_wraps_and_numbers_stay_whole() {
        let rows = [vec!["one two three".into(), 1_234_567.into()]];
        let table = Screen { width: Some(18), has_colour: false }.table(&["name", "all the cases"], &rows);
        assert_eq!(table, "name       all the\n             cases\none two  1,234,567\nthree\n");
    }
}
