//! Files as editors, shells and web pages save them.

use crate::support::*;

const SAMPLES: [(&str, &str); 2] = [(SPARROW, SPARROW_ANSWERS), (CUBE, CUBE_ANSWERS)];

#[track_caller]
fn solve_each_way(content: &[u8], answers: &str) -> String {
    let desk = Desk::with("a.in", content);
    let ways = ["umpire solve a.in --no-mmap", "cat a.in | umpire solve", "umpire solve a.in"];
    ways.map(|line| desk.run(line).prints(answers).exits(0).err).concat()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

#[test]
fn each_way_of_saving_gives_the_clean_result_without_a_word() {
    for (text, answers) in SAMPLES {
        let mixed: String =
            text.lines().zip(["\n", "\r\n", "\r"].iter().cycle()).map(|(line, end)| format!("{line}{end}")).collect();
        let mut variants: Vec<Vec<u8>> = vec![utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)];
        variants.extend(["\r\n", "\r", "\n\n \n", "  \n\t"].map(|end| text.replace('\n', end).into()));
        variants.extend(["\t", "\u{a0}", ",", "; ", "   "].map(|gap| text.replace(' ', gap).into()));
        let ends = [text.trim_end().to_owned(), format!("{text}\x1a"), format!("{}\x1a", text.trim_end())];
        variants.extend(ends.map(Vec::from));
        variants.extend(
            [mixed, format!("\u{feff}{text}"), format!("\n\n{text}\n\n"), text.to_lowercase(), on_one_line(text)]
                .map(Vec::from),
        );
        for variant in variants {
            assert_eq!(solve_each_way(&variant, answers), "");
        }
    }
}

#[test]
fn a_title_is_skipped_with_a_warning() {
    for (text, answers) in SAMPLES {
        for title in ["Sample Input", "Test set 3", "Problem A\n=========\n\nExemplo de Entrada 1"] {
            for data in [text.to_owned(), on_one_line(text)] {
                let warnings = solve_each_way(format!("{title}\n{data}").as_bytes(), answers);
                assert!(warnings.contains("warning: a.in:1:1: skipped the title"), "{warnings}");
            }
        }
    }
}

#[test]
fn a_title_on_the_line_of_the_data_is_an_error() {
    for (text, _) in SAMPLES {
        for data in [on_one_line(text), text.to_owned()] {
            Desk::with("a.in", format!("Sample Input {data}"))
                .run("umpire solve a.in")
                .exits(2)
                .prints("")
                .says("a title shares its line");
        }
    }
}

#[test]
fn a_title_that_holds_n_is_named_even_if_the_shifted_moves_fill_every_pin() {
    let game = "2\n2 1\n2 2\n2 2\n1 1\n1 2\n1 2\n2 1\n1 1\n";
    let desk = Desk::with("a.in", format!("Sample Input {game}{game}0\n"));
    desk.run("umpire solve a.in").exits(2).prints("").says("a title shares its line");
}

#[test]
fn a_missing_final_zero_gets_a_warning() {
    let warnings = solve_each_way(CUBE.trim_end().strip_suffix('0').unwrap().as_bytes(), CUBE_ANSWERS);
    assert!(warnings.contains("warning: a.in:9:4: the final 0 is missing"), "{warnings}");
}
