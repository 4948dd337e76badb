//! A parser that shares nothing with the real one: split on white space, and count.

use std::collections::HashMap;

/// The tokens of each case, if the whole text is a valid input.
pub fn cases(is_sparrow: bool, text: &str) -> Option<Vec<String>> {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let mut rest = &tokens[usize::from(is_sparrow).min(tokens.len())..];
    let mut cases = Vec::new();
    while !rest.is_empty() && (is_sparrow || rest != ["0"]) {
        let case = if is_sparrow { deal(rest) } else { game(rest) }?;
        cases.push(case.join(" "));
        rest = &rest[case.len()..];
    }
    let count: usize = tokens.first()?.parse().ok()?;
    (!is_sparrow || count == cases.len()).then_some(cases)
}

fn each_occurs_at_most<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>, limit: usize) -> bool {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.values().all(|&count| count <= limit)
}

fn deal<'a>(tokens: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let case = tokens.get(..41 + tokens.get(40)?.parse::<usize>().ok()?)?;
    let tiles = || case[..40].iter().chain(&case[41..]);
    let is_tile = |token: &&str| {
        matches!(token.as_bytes(), [b'A'..=b'C', b'1'..=b'9'] | [b'E' | b'S' | b'W' | b'N' | b'Z' | b'F' | b'0'])
    };
    (tiles().all(is_tile) && each_occurs_at_most(tiles(), 4)).then_some(case)
}

fn game<'a>(tokens: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let size = tokens[0].parse::<usize>().ok().filter(|size| (1..=64).contains(size))?;
    let case = tokens.get(..1 + 2 * size.pow(3))?;
    let in_range = case.iter().all(|token| token.parse().is_ok_and(|number: usize| (1..=size).contains(&number)));
    (in_range && each_occurs_at_most(case[1..].chunks(2), size)).then_some(case)
}
