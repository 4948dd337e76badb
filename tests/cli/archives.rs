use std::io::Write;

use crate::support::*;

#[test]
fn every_command_reads_and_writes_archives() {
    for (game, packing) in [("sparrow", "gz"), ("tictactoe", "zst"), ("sparrow", "ZST")] {
        let desk = Desk::new();
        let make = format!("umpire gen {game} --family uniform --count 12000");
        desk.run(&format!("{make} -o a.in && {make} -o b.in.{packing}")).exits(0);
        assert!(desk.path(&format!("b.in.{packing}")).metadata().unwrap().len() < desk.read("a.in").len() as u64 / 2);
        for command in ["solve", "solve --shard 2/3 --format csv", "extract --case 9,2..4", "extract --case 1.."] {
            let plain = desk.run(&format!("umpire {command} a.in")).exits(0).out;
            desk.run(&format!("umpire {command} b.in.{packing}")).exits(0).prints(&plain);
        }
        desk.run(&format!("umpire solve a.in -o out.{packing}")).exits(0);
        desk.run(&format!("umpire grade b.in.{packing} --answers out.{packing}")).exits(0).shows("12,000  12,000");
        desk.run(&format!("umpire check --protocol testlib b.in.{packing} out.{packing} out.{packing}")).exits(0);
        desk.run(&format!("umpire validate b.in.{packing}")).exits(0);
        desk.run(&format!("umpire profile b.in.{packing} --repeat 1 --seconds 0.5")).exits(0);
    }
}

#[test]
fn gzip_reads_what_we_write_and_we_read_what_it_writes() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("head -n 4 a.in | gzip > b.in.gz; tail -n +5 a.in | gzip >> b.in.gz; umpire solve b.in.gz -o out.gz; gzip -dc out.gz").prints(SPARROW_ANSWERS);
    desk.run("umpire prove b.in.gz -o proofs.zst && umpire verify b.in.gz proofs.zst").exits(0).prints(SPARROW_ANSWERS);
    desk.run("umpire grade b.in.gz --run 'cmp - a.in && gzip -dc out.gz'").exits(0);
}

#[test]
fn folders_find_archives_and_pair_them_with_plain_names() {
    let desk = Desk::with("t/1.in", SPARROW);
    desk.put("o/1.out", SPARROW_ANSWERS);
    desk.run("gzip -k t/1.in; umpire extract t/1.in --case 1.. -o t/2.in.zst; gzip < o/1.out > o/2.out.gz").exits(0);
    let solved = desk
        .run("umpire solve t --format csv --write-answers")
        .exits(0)
        .says("t/1.in.gz is skipped, because t/1.in is beside it");
    assert_eq!(solved.column("file"), [["t/1.in"; 3], ["t/2.in.zst"; 3]].concat());
    assert_eq!(desk.read("t/2.ans"), SPARROW_ANSWERS);
    assert_eq!(desk.run("umpire grade t --answers o --format csv --by file").exits(0).column("passed"), ["3", "3"]);
}

#[test]
fn a_cut_or_damaged_archive_is_an_error_even_after_the_cases_that_are_wanted() {
    for name in ["a.in.gz", "a.in.zst"] {
        let desk = Desk::new();
        desk.run(&format!("umpire gen tictactoe --family uniform --count 3000 -o {name}")).exits(0);
        let whole = std::fs::read(desk.path(name)).unwrap();
        let flipped = |place: usize| [&whole[..place], &[!whole[place]], &whole[place + 1..]].concat();
        for bytes in [
            vec![],
            whole[..whole.len() / 2].to_vec(),
            whole[..whole.len() - 1].to_vec(),
            flipped(whole.len() - 2),
            CUBE.into(),
        ] {
            desk.put(name, bytes);
            for command in ["solve", "extract --case 1", "audit"] {
                desk.run(&format!("umpire {command} {name}")).exits(2).says(name).says("cut short or damaged");
            }
        }
    }
}

#[test]
fn a_zstd_stream_with_a_long_window_is_read() {
    for window_log in [28, 31] {
        // As in `zstd --long` on a pipe, the length is not known, so the header asks for the whole window.
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.window_log(window_log).unwrap();
        encoder.write_all(SPARROW.as_bytes()).unwrap();
        let desk = Desk::with("a.in.zst", encoder.finish().unwrap());
        desk.run("umpire solve a.in.zst").exits(0).prints(SPARROW_ANSWERS);
        if window_log == 31 {
            desk.run("ulimit -v 1000000; umpire solve a.in.zst -j 1")
                .exits(2)
                .says("not enough memory for the archive");
        }
    }
}

#[test]
fn a_gzip_file_may_end_with_zeros_and_with_nothing_else() {
    let desk = Desk::with("a.in", SPARROW);
    for zeros in [1, 512, 100_000] {
        desk.run(&format!("{{ gzip < a.in; head -c {zeros} /dev/zero; }} > b.in.gz")).exits(0);
        desk.run("umpire solve b.in.gz").exits(0).prints(SPARROW_ANSWERS);
        desk.run("gzip < a.in >> b.in.gz; umpire solve b.in.gz").exits(2).says("other data follows the zeros");
    }
    desk.run("{ gzip < a.in; echo more text; } > b.in.gz; umpire solve b.in.gz").exits(2).says("cut short or damaged");
}

#[test]
fn a_cut_archive_gives_the_verdict_of_every_case_before_the_cut() {
    for (game, name) in [("sparrow", "b.in.gz"), ("tictactoe", "b.in.gz"), ("sparrow", "b.in.zst")] {
        let desk = Desk::new();
        let make = format!("umpire gen {game} --family uniform --count 3000");
        let rows = desk.run(&format!("{make} -o {name} && umpire solve {name} --format csv")).exits(0).out;
        let whole = std::fs::read(desk.path(name)).unwrap();
        for length in [whole.len() / 2, whole.len() - 100, whole.len() - 1] {
            desk.put(name, &whole[..length]);
            if name.ends_with(".gz") {
                desk.run("gzip -dc b.in.gz > recovered.in");
            } else {
                let mut text = Vec::new();
                zstd::stream::copy_decode(&whole[..length], &mut text).unwrap_err();
                desk.put("recovered.in", text);
            }
            // A line that the cut goes through is left out, because its last token may not be whole.
            let recovered = desk.read("recovered.in");
            desk.put("recovered.in", &recovered[..recovered.rfind('\n').unwrap() + 1]);
            let expected = desk.run("umpire solve recovered.in --format csv").out;
            assert!(expected.lines().count() > 500 && rows.starts_with(&expected));
            desk.run(&format!("umpire solve {name} --format csv")).exits(2).says("cut short").prints(&expected);
        }
    }
}

#[test]
fn an_extension_that_promises_another_format_gets_a_warning() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("umpire solve a.in -o x.csv").exits(0).says("x.csv gets the judge format");
    for name in ["x.parquet", "x.XLSX", "x.json.gz", "x.csv.xz"] {
        desk.run(&format!("umpire solve a.in --format csv -o {name}"))
            .exits(0)
            .says(&format!("{name} gets the csv format"));
    }
    assert_eq!(desk.run("umpire solve a.in -o x.v2; umpire solve a.in --format jsonl -o x.ndjson").exits(0).err, "");
    desk.run("umpire audit a.in -o x.CSV.gz").says("gets the text format");
    assert_eq!(desk.run("umpire solve a.in --format csv -o x.csv.gz").exits(0).err, "");
}

#[test]
fn an_archive_of_many_frames_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let make = "gen sparrow --family uniform --count 30000";
    desk.run(&format!("umpire {make} -o a.in")).exits(0);
    for command in [make, "solve a.in --format jsonl", "extract a.in --case 2.."] {
        let plain = desk.run(&format!("umpire {command}")).exits(0).out;
        desk.run(&format!("umpire {command} -j 1 -o 1.zst && umpire {command} -j 5 -o 5.zst && cmp 1.zst 5.zst"))
            .exits(0);
        assert!(zstd::decode_all(std::fs::File::open(desk.path("5.zst")).unwrap()).unwrap() == plain.as_bytes());
        assert!(desk.run(&format!("umpire {command} -j 5 -o 5.gz && gzip -dc 5.gz")).exits(0).out == plain);
    }
}
