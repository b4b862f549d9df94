//! Bad input is refused with a place and a cause, and never with a panic.

use super::{FORMATS, GLIDER_RLE, gzipped, plain, reading};
use crate::formats::{read, write};

fn refusal(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    read(text, None)
        .err()
        .unwrap_or_else(|| panic!("accepted {:?}", String::from_utf8_lossy(text)))
        .to_string()
}

#[test]
fn errors_name_the_line_the_column_and_the_cause() {
    for (text, line, column, cause) in [
        ("", 1, 1, "no pattern"),
        ("#C only\n#C comments\n", 2, 1, "no pattern"),
        ("\n<html><body>404 Not Found</body></html>\n", 2, 1, "no pattern"),
        ("404\n", 1, 1, "no pattern"),
        ("x\0 \0=\0", 1, 1, "UTF-16"),
        ("PK\u{3}\u{4}", 1, 1, "zip"),
        ("x = 3, y = 3, rule = B39/S23\nbo!", 1, 22, "9"),
        ("#C é\rx = 3, y = 3, rule = NoSuchRule\nbo!", 2, 22, "NoSuchRule"),
        ("x = 3, y = 3, rule = /2/3History\nA!", 1, 22, "/2/3History"),
        ("#r NoSuchTable\no!", 1, 4, "NoSuchTable"),
        ("x = 3, y = three\no!", 1, 12, "header"),
        ("x = 3, y = 3, rules = B2/S\no!", 1, 15, "header"),
        ("x = 3, y = 3\r\nbo$\r\n\u{a0}2bz$3o!", 3, 4, "'z'"),
        ("bo$2bz$\n3o$o!", 1, 6, "'z'"),
        ("x = 3, y = 3\n2AB!", 2, 3, "state 2"),
        ("x = 3, y = 3, rule = LifeHistory\n2AG!", 2, 3, "state 7"),
        ("x = 3, y = 3\n3 o!", 2, 3, "space"),
        ("x = 3, y = 3\n0bo!", 2, 2, "cannot be 0"),
        ("x = 3, y = 3\nbo$2", 2, 5, "cut short"),
        ("#CXRLE Pos=1;2\no!", 1, 12, "Pos=-7,9"),
        ("#CXRLE Pos=1,b\no!", 1, 14, "whole number"),
        ("#CXRLE Gen=-1\no!", 1, 12, "generation"),
        ("!Name: x\n.O\n.O?\n", 3, 3, "'?'"),
        (".0.\n000\n", 1, 1, "no pattern"),
        ("#Life 1.06\n1 2\n3 4 5\n", 3, 5, "two numbers"),
        ("#Life 1.05\n#P 1 x\n*\n", 2, 6, "whole number"),
        ("#MCell\n#GAME Generations\n#RULE /2/999\n#L AB", 3, 7, "/2/999"),
        ("#MCell\n#GAME Vote for Life\n#RULE 46789\n#L A", 3, 7, "Vote for Life"),
        ("#MCell\n#BOARD wide\n#L A", 2, 8, "200x100"),
        ("[M2]\n*$\n4 1 2 0 0\n", 3, 5, "before it is defined"),
        ("[M2]\n*$\n5 1 0 0 0\n", 3, 3, "level 4"),
        ("[M2]\n*$\n4 1 0\n", 3, 6, "five numbers"),
        ("[M2]\n*********$\n", 2, 9, "8 by 8"),
        ("xs4_3", 1, 5, "promises 4 cells"),
        ("xq4_15!", 1, 7, "'!'"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, 1, "label"),
    ] {
        let message = refusal(text);
        let place = format!("line {line}, column {column}: ");
        assert!(message.starts_with(&place) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn limits_are_named() {
    // A macrocell file with one node on each level up to `top`. In `children`, `n` stands for the node below.
    let tower = |top: u32, children: &str| -> String {
        let nodes =
            (4..=top).map(|level| format!("{level} {}\n", children.replace('n', &(level - 3).to_string())));
        format!("[M2]\n$$$$$$$*$\n{}", nodes.collect::<String>())
    };
    let on_a_grid = |text: String| text.replace("[M2]", "[M2]\n#R B3/S23:T100");
    let reach = "1,000,000,000,000,000,000";
    for (text, limit) in [
        ("2000000000o!".to_owned(), "1 GB"),
        ("!\n2000000000O".to_owned(), "1 GB"),
        ("99999999999999999999999o!".to_owned(), reach),
        ("1000000000000000000$".repeat(10) + "o!", reach),
        ("1000000000000000000b".repeat(10) + "o!", reach),
        ("#CXRLE Pos=1000000000000000000,0\n2o!".to_owned(), reach),
        ("#Life 1.06\n-9223372036854775808 0".to_owned(), reach),
        (format!("#CXRLE Gen=2{}\no!", "0".repeat(38)), "10^38"),
        (format!("[M2]\n#G {}\n", "9".repeat(60)), "10^38"),
        (on_a_grid(tower(50, "n n n n")), "1 GB"),
        // A million tiles would fit, but each spills into the one below.
        (on_a_grid(tower(26, "0 0 n n")), "1 GB"),
        (tower(61, "n 0 0 0"), reach),
        (tower(61, "n n n n"), reach),
        (tower(500, "n n n n"), reach),
        (tower(500, "n 0 0 0"), reach),
        (format!("#C {}\no!", "a".repeat(2 << 20)), "1 MB"),
        ("#\n".repeat(1_400_000), "64 MB"),
    ] {
        let message = refusal(&text);
        assert!(message.contains(limit), "{}: {message}", &text[..text.len().min(80)]);
    }
}

#[test]
fn long_runs_are_limited_even_within_the_memory_limit() {
    assert!(refusal("40000o$".repeat(40_000)).contains("1,100,000,000"));
}

#[test]
fn a_gzip_bomb_is_refused() {
    let member = gzipped(format!("{}\n", " ".repeat(999)).repeat(1000));
    let bomb = [gzipped("x = 1, y = 1\n"), member.repeat(1000)].concat();
    assert!(refusal(bomb).contains("limit of 100 MB"));
}

#[test]
fn damaged_gzip_is_refused() {
    let mut bytes = gzipped(GLIDER_RLE);
    assert!((2..bytes.len()).all(|length| refusal(&bytes[..length]).contains("gzip")));
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert!(refusal(bytes).contains("gzip"));
}

#[test]
fn mutated_files_are_refused_or_survive_a_save() {
    let seeds = [
        "#CXRLE Pos=-7,9 Gen=100\n#N é\n#r 23/3\nx = 3, y = 3, rule = B3/S23:T40,40\nbo$2bo$3o! end",
        "Prose\n[code]x = 3, y = 4, rule = LifeSuper .A$.BC$AEpA$3F![/code]",
        "bo$2bo$3x!",
        "!Name: glider\n.O\n\n2.O\nOOO\n",
        "#Life 1.05\n#R 23/36\n#D text\n#P -4 -2\n..***\n#P 30 30\n**\n",
        "#Life 1.06\n1 0\n-2 1\n",
        "[M2] (test)\n#R B3/S23\n#G 5\n.*$..*$***$\n4 1 0 0 1\n5 2 0 2 0\n6 3 3 0 3\n7 4 0 0 4\n",
        "[M2]\n#R LifeHistory\n1 1 2 0 3\n2 0 1 0 0\n3 0 0 2 0\n4 0 0 0 3\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 20x20\n#WRAP 1\n#L .A$2.A$3A\n",
        "xq4_15y23z4",
    ];
    let scraps =
        ["\n", "\r", " ", "#", "!", "$", "=", ",", "-", "0", "é", "\u{a0}", "999999999999999999", "\u{feff}"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    let rounds = 30_000;
    for _ in 0..rounds {
        let mut bytes = random.choice(seeds).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=bytes.len());
            let other = random.choice(seeds).unwrap().as_bytes();
            let scrap = match random.u8(..4) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => other[random.usize(..other.len())..].iter().copied().take(8).collect(),
                _ => random.choice(scraps).unwrap().into(),
            };
            bytes.splice(at..(at + random.usize(..3)).min(bytes.len()), scrap);
        }
        let rule = (random.u8(..8) == 0).then(|| "B2/S:P9,9".parse().unwrap());
        let Ok(found) = read(&bytes, rule) else { continue };
        let format = random.choice(FORMATS).unwrap();
        let mut saved = Vec::new();
        let outcome = write(&found.pattern, plain(format), &mut saved);
        if outcome.is_ok_and(|warnings| warnings.is_empty()) {
            assert_eq!(
                reading(saved).pattern.cells,
                found.pattern.cells,
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
            accepted += 1;
        }
    }
    assert!((rounds / 10..rounds * 9 / 10).contains(&accepted), "{accepted}");
}
