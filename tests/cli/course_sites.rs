//! From a course site's download to a gradebook.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::*;

type Files = Vec<(String, Vec<u8>)>;

const POINTS: &str = "--points easy=20,hard=12.5 --time-limit 30";
/// It passes the group `easy`, whose one case is a tie.
const TIES: &str = "for _ in range(int(input())): print('tie')";
const RIGHT: &str = "print('tie' if input() == '1' else 'Bob win Alice win tie')";

fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn desk() -> Desk {
    let desk = Desk::with("t/hard/1.in", SPARROW);
    desk.run("mkdir t/easy; umpire extract t/hard/1.in --case 3 -o t/easy/1.in").exits(0);
    desk
}

/// One class, as each site would give it. Each student has a name, an id, and the files of each attempt.
fn download(site: &str) -> Files {
    let text = |text: &str| text.as_bytes().to_vec();
    let project = zipped(&[("project/inner.zip", zipped(&[("src/solve.py", RIGHT), ("__MACOSX/._solve.py", "")]))]);
    let students = [
        ("=Ann Lee", 11, vec![vec![("solve.py", text("import rules")), ("rules.py", text(RIGHT))]]),
        ("Зоя", 12, vec![vec![("sol.py", text(TIES))], vec![("sol.py", text(RIGHT))]]),
        ("李_雷", 13, vec![vec![("project.zip", project)]]),
        ("Zed", 14, vec![vec![("a.py", text(RIGHT)), ("a (2).py", text(RIGHT)), ("a (10).py", text(TIES))]]),
    ];
    let mut files = Files::new();
    for (name, id, attempts) in students {
        for (attempt, own_files) in attempts.iter().enumerate() {
            let blackboard = format!("HW_1_{name}_attempt_2026-10-0{attempt}-12-00-00");
            files.push(match site {
                "blackboard" => (format!("{blackboard}.txt"), text("a receipt")),
                "canvas" => (format!("{name}_{id}_{attempt}_text.html"), text("a comment")),
                _ => (format!("{name}_{id}_assignsubmission_onlinetext/onlinetext{attempt}.html"), text("a comment")),
            });
            for (index, (file, content)) in own_files.iter().enumerate() {
                // Moodle keeps no old attempt, but a student may have uploaded a second copy.
                let copy = if attempt == 0 { file.to_string() } else { file.replace('.', " (1).") };
                let path = match site {
                    "blackboard" => format!("{blackboard}_{file}"),
                    "canvas" => {
                        let (late, again) = (["", "LATE_"][attempt], attempt + index);
                        let file = if again == 0 { file.to_string() } else { file.replace('.', &format!("-{again}.")) };
                        format!("{name}_{late}{id}_{}_{file}", 99 + again)
                    }
                    "moodle" => format!("{name}_{id}_assignsubmission_file/{copy}"),
                    _ => format!("{name}_{id}_assignsubmission_file_{copy}"),
                };
                files.push((path, content.clone()));
            }
        }
    }
    files
}

#[test]
fn one_class_gets_the_same_points_through_every_site() {
    let desk = desk();
    for site in ["moodle", "moodle without folders", "canvas", "blackboard"] {
        let files = download(site);
        desk.put("download.zip", zipped(&files));
        desk.run("rm -rf unpacked").exits(0);
        files.iter().for_each(|(name, content)| desk.put(&format!("unpacked/wrapper/{name}"), content));
        for class in ["download.zip", "unpacked"] {
            let ran = desk.run(&format!("umpire grade t --class {class} {POINTS} {BOOK}")).exits(1);
            let ran = ran.says(&format!("a download from {}, with 4 students", site.split(' ').next().unwrap()));
            assert_eq!(ran.column("student"), ["'=Ann Lee", "Zed", "Зоя", "李_雷"], "{ran:#?}");
            assert_eq!(ran.column("points"), ["32.5", "20", "32.5", "32.5"], "{ran:#?}");
            assert_eq!(ran.column("answers_group"), ["1", "2", "1", "1"]);
            assert_eq!(ran.column("student_id")[2], if site == "blackboard" { "Зоя" } else { "12" });
            assert!(site != "moodle" || ran.column("submission")[1] == "Zed_14_assignsubmission_file");
        }
    }
    let plain = desk.run(&format!("umpire grade t --class download.zip --site plain {BOOK}")).exits(1);
    assert_eq!(plain.column("student"), vec![""; download("blackboard").len()]);
    desk.run("umpire grade t --class download.zip --site moodle").exits(2).says("no student's file");
    desk.run("umpire grade t --class t/easy/1.in").exits(2).says("neither a folder nor a zip");
}

#[test]
fn a_zip_of_one_folder_is_the_class_only_under_that_folders_name() {
    let desk = desk();
    let zip = zipped(&[("class/ana.py", "print('tie')"), ("class/bo.py", "print('tie')")]);
    desk.put("class.zip", &zip);
    desk.put("other.zip", &zip);
    let grade = |name: &str| desk.run(&format!("umpire grade $DATA/sparrow/sample.in --class {name} {BOOK}")).exits(1);
    assert_eq!(grade("class.zip").column("submission"), ["ana.py", "bo.py"]);
    assert_eq!(grade("other.zip").says("name the zip class.zip").column("submission"), ["class"]);
}

#[test]
fn a_bad_zip_spoils_only_its_own_student() {
    let desk = desk();
    let nested =
        (0..4).fold(RIGHT.as_bytes().to_vec(), |inner, level| zipped(&[(["a.py", "a.zip"][level.min(1)], inner)]));
    let mut damaged = zipped(&[("a.py", RIGHT.repeat(9))]);
    damaged[40] ^= 0xff;
    let many: Vec<_> = (0..10_001).map(|number| (format!("{number}.txt"), "")).collect();
    let megabyte = vec![0; 1 << 20];
    let large = zipped(&Vec::from_iter((0..17).map(|number| (format!("{number}.bin"), &megabyte))));
    let files = [
        ("clash.zip", zipped(&[("a.py", RIGHT), ("a.py/b.py", RIGHT)])),
        ("damaged.zip", damaged),
        ("deep.zip", nested),
        ("escape.zip", zipped(&[("a.py", RIGHT), ("../../out.py", ""), ("/abs.py", ""), ("a\\..\\..\\b.py", "")])),
        ("huge.zip", zipped(&Vec::from_iter((0..16).map(|number| (format!("{number}.zip"), &large))))),
        ("many.zip", zipped(&many)),
        ("not one.zip", b"text".to_vec()),
    ];
    desk.put("class.zip", zipped(&files.map(|(name, content)| (format!("class/{name}"), content))));
    let ran = desk.run(&format!("umpire grade t --class class.zip {BOOK} --time-limit 30")).exits(1);
    assert_eq!(ran.err.matches("leads outside").count(), 3, "{ran:#?}");
    let reasons =
        ["a file's name", "cannot be read", "nested over 3", "", "over 256 MiB", "over 10000 files", "cannot be read"];
    assert_eq!(ran.column("status"), reasons.map(|reason| if reason.is_empty() { "AC" } else { "CE" }));
    ran.column("reason").iter().zip(reasons).for_each(|(reason, part)| assert!(reason.contains(part), "{reason}"));
}

#[test]
fn a_zip_beside_a_source_counts_once_against_the_limit() {
    let desk = desk();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("table.bin", SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
    zip.write_all(&vec![0; 90 << 20]).unwrap();
    desk.put("c/ann_1_11_table.zip", zip.finish().unwrap().into_inner());
    desk.put("c/ann_1_12_main.py", RIGHT);
    desk.run(&format!("umpire grade t --class c {POINTS} {BOOK}")).exits(0);
}

#[test]
fn a_dot_and_a_space_hide_any_file_but_a_moodle_students() {
    let desk = desk();
    desk.put("t/easy/. old.in", "not a test");
    desk.put("moodle/. Mono_5_assignsubmission_file/a.py", RIGHT);
    desk.put("moodle/. ._6_assignsubmission_file/a.py", RIGHT);
    desk.put("plain/a.py", RIGHT);
    desk.put("plain/. old.py", TIES);
    let ran = desk.run(&format!("umpire grade t --class moodle --class plain {POINTS} {BOOK}")).exits(0);
    assert_eq!(ran.column("points"), ["32.5"; 3]);
}

#[test]
fn every_test_needs_a_group_and_every_group_a_test() {
    let desk = desk();
    desk.put("a.py", TIES);
    for (points, cause) in [
        ("easy=1", "t/hard/1.in is in no group"),
        ("easy=1,hard=1,medium=1", "`medium` is not a subfolder"),
        ("easy=1,easy=2,hard=1", "given twice"),
        ("easy=-1,hard=1", "points from 0"),
        ("easy", "expected GROUP=N"),
    ] {
        desk.run(&format!("umpire grade t --source a.py --points {points}")).exits(2).says(cause);
    }
    let ran = desk.run(&format!("umpire grade t/easy t/hard/1.in --source a.py {POINTS} {BOOK}")).exits(1);
    assert_eq!((ran.statuses(), ran.column("points")), (vec!["a.py WA".into()], vec!["20".into()]));
}

#[test]
fn one_grading_writes_every_report_and_names_stay_text() {
    let desk = desk();
    desk.put("c/<b>\x1b[2J_7_assignsubmission_file/a.py", TIES);
    let reports = "--report r.csv --report r.html --report r.jsonl.gz --report r.txt --bom";
    let ran = desk.run(&format!("umpire grade t --class c {POINTS} {reports}")).exits(1).shows("points");
    assert!(desk.read("r.csv").starts_with("\u{feff}submission,status,") && desk.read("r.txt") == ran.out);
    desk.run("gzip -dc r.jsonl.gz").shows(r#""student_id":"7","points":20,"#);
    let page = desk.read("r.html");
    assert!(page.contains("&lt;b&gt;") && page.contains("Points of 32.5") && page.contains("12.5 points"));
    assert!(![page, ran.out, ran.err, desk.read("r.csv")].concat().contains('\x1b'));
    desk.run("umpire grade t --class c --report r.xlsx").exits(2).says("the extension gives the format");
    desk.run("umpire grade t --class c --report r.csv -o r.csv").exits(2).says("name the same file");
}

#[test]
fn every_commands_csv_can_start_with_a_mark() {
    let desk = desk();
    for line in ["solve t", "audit t", "profile t --repeat 1", "grade t --run true", "solve t -o /dev/null --summary -"]
    {
        let out = desk.run(&format!("umpire {line} --format csv --bom")).out;
        assert!(out.starts_with('\u{feff}') && out.matches('\u{feff}').count() == 1, "{line}");
    }
    assert!(!desk.run("umpire solve t --bom; umpire solve t --bom --format csv --shard 2/2").out.contains('\u{feff}'));
}

#[test]
fn a_sheet_gets_the_points_and_keeps_every_other_cell() {
    let desk = desk();
    desk.put("c.zip", zipped(&download("canvas")));
    let fill = |flags: &str| desk.run(&format!("umpire grade t --class c.zip {POINTS} --fill s.csv {flags}"));
    let moodle =
        "\u{feff}Kennung;Name;Bewertung;Zuletzt\r\nTeilnehmer/in14;\"a;\"\"b\";@;=1\r\nTeilnehmer/in9;Ö;3;-\r\n";
    let canvas = "Student,ID,Sparrow (81),Other (82)\n    Points Possible,,32.5,1\n\"Lee, Ann\",11,@,007\n";
    for (sheet, column, points) in [(moodle, "Bewertung", "20"), (canvas, "Sparrow", "32.5")] {
        desk.put("s.csv", sheet.replace('@', ""));
        fill("").exits(2).says("has no column `Grade`");
        if sheet == canvas {
            fill("--fill-column Sparrow").exits(2).says("--force replaces it");
            desk.run("rm s.graded.csv").exits(0);
        }
        for _ in 0..2 {
            let ran = fill(&format!("--fill-column {column}")).exits(1).says("s.csv has no row for Зоя_12");
            assert_eq!(ran.err.contains("has no submission"), sheet == moodle, "{}", ran.err);
            assert_eq!(desk.read("s.graded.csv"), sheet.replace('@', points));
        }
    }
    fill("--fill-column Sparrow -o s.csv").exits(2).says("is the input file");
}

#[test]
fn a_sheet_is_read_as_people_save_it() {
    let desk = desk();
    desk.put("c.zip", zipped(&download("canvas")));
    let sheet = "Grade;;\r\n;;\r\nname;id;GRADE\r\nAnn;11.0;@\r\nNobody;99;\r\n";
    desk.put("s.csv", sheet.replace('@', ""));
    desk.run(&format!("umpire grade t --class c.zip {POINTS} --fill s.csv")).says("s.csv:5: 99 has no submission");
    assert_eq!(desk.read("s.graded.csv"), sheet.replace('@', "32.5"));
    desk.run(&format!(": > s.csv; umpire grade t --class c.zip {POINTS} --fill s.csv")).exits(2).says("s.csv is empty");
}

#[test]
fn names_with_dates_are_not_taken_for_canvas() {
    for names in [["hw_2026_10_ann.py", "hw_2026_10_bo.py"], ["ann_20260105_1432_a.py", "bo_20260105_0900_a.py"]] {
        let desk = desk();
        names.iter().for_each(|name| desk.put(&format!("c/{name}"), RIGHT));
        assert_eq!(desk.run(&format!("umpire grade t --class c {POINTS} {BOOK}")).exits(0).column("submission"), names);
    }
}

#[test]
fn a_students_zips_and_data_files_are_found_as_at_home() {
    let desk = desk();
    let text = |text: &str| text.as_bytes().to_vec();
    let reads_zip = "import zipfile\nexec(zipfile.ZipFile('table.zip').read('t.txt'))";
    let files = [
        ("ann_1_11_main.py", text("import rules")),
        ("ann_1_12_lib.zip", zipped(&[("rules.py", RIGHT)])),
        ("bo_2_21_main.py", text(reads_zip)),
        ("bo_2_22_table.zip", zipped(&[("t.txt", RIGHT)])),
        ("cy_3_31_main.py", text("exec(open('table-3.txt').read())")),
        ("cy_3_32_table-3.txt", text(RIGHT)),
        ("di_4_41_main.py", text(RIGHT)),
        ("di_4_42_all.zip", zipped(&[("main.py", RIGHT)])),
    ];
    desk.put("canvas.zip", zipped(&files));
    desk.put("moodle.zip", zipped(&[(". Mono_5_assignsubmission_file/a.py", RIGHT)]));
    desk.put("again.zip", zipped(&[("hw/a.py", RIGHT)]));
    let origins = "--class canvas.zip --class moodle.zip --source again.zip";
    assert_eq!(desk.run(&format!("umpire grade t {origins} {POINTS} {BOOK}")).exits(0).column("points"), ["32.5"; 6]);
}

#[test]
fn a_username_is_not_matched_by_its_digits_and_an_old_encoding_gets_no_mark() {
    let desk = desk();
    desk.put("c/HW_12_attempt_2026-10-01-12-00-00_a.py", RIGHT);
    desk.put("s.csv", b"Name,Username,Grade\nJos\xe9,xy12,\nAnn,12,\n");
    desk.run(&format!("umpire grade t --class c {POINTS} --fill s.csv --bom")).exits(0).says("xy12 has no submission");
    assert_eq!(std::fs::read(desk.path("s.graded.csv")).unwrap(), b"Name,Username,Grade\nJos\xe9,xy12,\nAnn,12,32.5\n");
}
