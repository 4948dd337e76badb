//! `grade --answers` with a table of answers, the warning of a miscount, and `grade --summary`.

use crate::support::*;

/// Grades a file of answers on Sparrow's sample, whose verdicts are `bob`, `alice` and `tie`.
fn graded(name: &str, content: impl AsRef<[u8]>) -> Finished {
    let desk = Desk::with("a.in", SPARROW);
    desk.put(name, content);
    desk.run(&format!("umpire grade a.in --answers {name} --format csv"))
}

fn several_tests() -> Desk {
    let desk = Desk::with("t/1.in", SPARROW);
    desk.put("t/sub/1.in", CUBE);
    desk.put("=a,b.in", SPARROW);
    desk
}

#[test]
fn our_own_tables_pass_every_case() {
    let desk = several_tests();
    for tests in ["t/1.in", "t/sub/1.in", "t =a,b.in"] {
        for (format, name) in
            [("csv --bom", "p.csv"), ("csv --with moves", "p.csv.zst"), ("jsonl --with input,moves", "p.jsonl.gz")]
        {
            let solve = format!("umpire solve {tests} --format {format}");
            let line = format!("{solve} -o {name} && {solve} | umpire grade {tests} --answers {name} --answers -");
            assert_eq!(desk.run(&line).exits(0).err, "", "{line}");
        }
    }
}

#[test]
fn a_table_is_read_as_people_save_it() {
    let tabs = "\u{feff}case\tverdict\r\n1\tbob\r\n2\talice\r\n3\ttie\r\n";
    let utf16: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    graded("p.txt", utf16).exits(0);
    for table in [
        "case,verdict\n3,tie\n1,Bob win\n2,alice",
        "\u{feff}Verdict;p;CASE\r\n\r\nTIE;0,5;3\r\n;;\r\n bob\u{a0}WIN ;1,0; 1\r\nAlice;;2.0\r\n",
        "Run 7, model b, day 2, seed 1\nsep=|\ncase|verdict\n1|bob\n2|alice\n3|tie\n",
        ",\"note\",\"case\",\"verdict\"\r0,\"a,\"\"b\"\"\n9,tie\",\"1\",\"bob\"\r1,,2,alice\r2,,3,tie,more\r",
        "case,verdict\n1,bob\ncase,verdict\n2,alice\n3e+00,tie\n",
        "case,verdict\n1,bob\n\u{feff}case,verdict\n2,alice\n3,tie\n",
        "\"case\", \"verdict\"\n1, \"bob\"\n2, \"alice\"\n3, \"tie\", \"two\"\n",
        "case,verdict,why\n1,bob\n2,alice\n3,tie,\"two\nlines\n\"",
        SPARROW_ANSWERS,
    ] {
        assert_eq!(graded("p.csv", table).exits(0).err, "", "{table}");
    }
    let objects = [
        r#"{"Verdict": "Tie", "CASE": "3"}"#,
        "",
        r#"{"moves": [{"verdict": "tie"}], "case": 1, "verdict": "Bob win"}"#,
        r#"{"file": null, "case": 2.0, "verdict": "alice"}"#,
    ];
    graded("p.jsonl", format!("\u{feff}{}", objects.join("\r\n"))).exits(0);
}

#[test]
fn a_missing_or_unreadable_verdict_fails_its_case_alone() {
    for (row, got) in [("", "(nothing)"), ("2,", "(nothing)"), ("2", "(nothing)"), ("2,draw", "draw"), ("2,=x", "'=x")]
    {
        let ran = graded("p.csv", format!("case,verdict\n1,bob\n{row}\n3,tie\n")).exits(1);
        assert_eq!(ran.column("status"), ["AC", "WA", "AC"]);
        assert_eq!(ran.column("got")[1], got);
        assert_eq!(ran.err.contains("p.csv has no verdict for 1 of 3 cases"), got == "(nothing)");
        assert_eq!(ran.err.contains("an unknown verdict, such as `draw`, for 1 of 3 cases"), got == "draw");
    }
    let objects = "{\"case\":1}\n{\"case\":2,\"verdict\":null}\n{\"case\":3,\"verdict\":\"tie\"}";
    assert_eq!(graded("p.jsonl", objects).exits(1).column("status"), ["WA", "WA", "AC"]);
}

#[test]
fn a_faulty_row_is_an_error_that_names_its_line() {
    for (row, cause) in [
        ("1,bob", "case 1 of a.in has an earlier row too"),
        ("4,tie", "there is no case 4: a.in has 3 cases"),
        ("0,tie", "there is no case 0: a.in has 3 cases, numbered from 1"),
        ("2.000,tie", "the case `2.000` is not a number"),
        ("25e-1,tie", "the case `25e-1` is not a number"),
        (",tie", "the row has no `case`"),
        ("2,tie,\"he said", "a quote in this row is never closed"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let table = ["case,verdict", "1,", "", row, "3,tie"].join(end);
            graded("p.csv", table).exits(2).says(&format!("p.csv:4: {cause}")).prints("");
        }
    }
    let first = r#"{"case":1,"verdict":"bob"}"#;
    graded("p.jsonl", format!("# Run 7\n{first}\n")).exits(2).says("p.jsonl:1: each line has to be one JSON object");
    graded("p.jsonl", format!("{first}\n\n{first}\n")).exits(2).says("p.jsonl:3: case 1 of a.in has an earlier row");
    graded("p.jsonl", format!("{first}\n{{\"case\":2,\n"))
        .exits(2)
        .says("p.jsonl:2: each line has to be one JSON object");
}

#[test]
fn a_table_without_our_columns_is_refused() {
    graded("p.csv", "case;guess\n1;bob\n").exits(2).says("p.csv has no column `verdict`; its header is case, guess");
    graded("p.csv", "Verdict\nbob\nalice\ntie\n").exits(2).says("p.csv has no column `case`");
    graded("p.csv", "case verdict\n1 bob\n").exits(2).says("its header is case verdict");
    graded("p.csv", "case,verdict,Verdict\n").exits(2).says("several columns `verdict`");
    graded("p.jsonl", r#"{"case":1,"guess":"bob"}"#).exits(2).says("no object has the key `verdict`");
    graded("p.json", r#"[{"case":1,"verdict":"bob"}]"#).exits(2).says("is a JSON array");
}

#[test]
fn a_row_names_its_test_by_the_end_of_its_path() {
    let desk = several_tests();
    let passed = |rows: &str| {
        desk.put("p.csv", format!("file,case,verdict\n{rows}"));
        desk.run("umpire grade t --answers p.csv --format csv --by file")
    };
    let rows = "C:\\sets\\t\\1.in,3,tie\n./t/1.in.gz,1,bob\nsub/1,1,x\n";
    assert_eq!(passed(rows).exits(1).column("passed"), ["2", "0"]);
    passed("1.in,1,bob").exits(2).says("p.csv:2: `1.in` could be t/1.in or t/sub/1.in");
    passed("u/1.in,1,bob").exits(2).says("p.csv:2: `u/1.in` is not among the tests");
    passed(",1,bob").exits(2).says("p.csv:2: the row has no `file`");
}

#[test]
fn a_saved_failure_has_the_answers_in_the_order_of_the_cases() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("p.csv", "case,verdict\n3,alice\n1,bob\n");
    desk.run("umpire grade a.in --answers p.csv --save-failures f").exits(1);
    assert_eq!(desk.read("f/01-p.csv.out"), "Bob win\n(nothing)\nAlice win\n");
}

#[test]
fn a_plain_output_with_too_few_or_too_many_answers_gets_both_counts() {
    graded("out", "Bob win\n\ntie\n").exits(1).says("warning: out has 2 answers, but a.in has 3 cases");
    graded("out", format!("{SPARROW_ANSWERS}tie\ntie\n")).exits(1).says("out has 5 answers, but a.in has 3 cases");
    for output in ["tie\ntie\ntie\n", "Bob win\n?\ntie\n", "debug\nBob win\nAlice win\ntie\n", "tie x tie"] {
        assert_eq!(graded("out", output).exits(1).err, "", "{output}");
    }
    let desk = Desk::with("c.in", CUBE);
    desk.put("out", format!("{CUBE_ANSWERS}Instancia 2\nEmpate\n"));
    desk.run("umpire grade c.in --answers out").exits(1).says("out has 2 answers, but c.in has 1 case");
}

#[test]
fn the_summary_counts_the_answers_of_tables_and_programs() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --count 300 --seed 1 -o a.in && umpire solve a.in --format csv -o =p.csv").exits(0);
    let solved = desk.run("umpire solve a.in -o /dev/null --summary -").exits(0);
    let summary = |flags: &str| desk.run(&format!("umpire grade a.in {flags} -o /dev/null --summary -"));
    for flags in ["--answers =p.csv", "--run 'umpire solve' --batch 0 --time-limit 60"] {
        let ran = summary(flags).exits(0);
        assert_eq!(ran.column("got"), ran.column("expected"));
        for column in ["wall", "size", "cases"] {
            assert_eq!(ran.column(column), solved.column(column));
        }
    }
    summary("--answers =p.csv --bom").shows("\u{feff}submission,wall,size,expected,got,cases\n'=p.csv,");

    desk.run("seq 300 > numbers").exits(0);
    let ran = summary("--answers numbers").exits(1);
    let rows = ran.column("got").into_iter().zip(ran.column("cases"));
    let others = rows.filter(|(got, _)| got == "(other text)").map(|(_, cases)| cases.parse::<u64>().unwrap());
    assert_eq!(others.sum::<u64>(), 200);
}

#[test]
fn the_summary_says_what_came_in_place_of_a_verdict() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("p.csv", "case,verdict\n1,tie\n2,@x\n");
    desk.put("class/ann.pdf", "");
    let ran = desk.run("umpire grade a.in --answers p.csv --run false --class class -o /dev/null --summary -").exits(1);
    let mut got = ran.column("got");
    got.sort();
    assert_eq!(got, ["'@x", "(CE)", "(CE)", "(CE)", "(RE)", "(RE)", "(RE)", "(nothing)", "tie"]);
}
