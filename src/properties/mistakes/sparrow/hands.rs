//! Whether a Sparrow hand wins, as a contestant with one mistake would check it.

/// The number of concealed tiles of each kind: `A1` is 0, `C9` is 26, and the honors follow.
pub type Hand = [u8; 34];

/// The kind of a tile, by its name.
pub fn kind(name: &str) -> usize {
    match *name.as_bytes() {
        [suit, number] => usize::from(suit - b'A') * 9 + usize::from(number - b'1'),
        _ => 27 + "ESWNZF0".find(name).unwrap(),
    }
}

/// Adds a tile to a hand. A hand has room for four of a kind, so a program that confuses two kinds loses a fifth.
pub fn add(hand: &mut Hand, tile: usize) {
    hand[tile] = (hand[tile] + 1).min(4);
}

/// The pairs and sets that a program accepts.
pub struct Shapes<'a> {
    mistake: &'a str,
    /// For each kind, the groups (pairs and sets) that have it as their lowest tile. The tiles of a group are in order.
    groups: Vec<Vec<Vec<usize>>>,
}

fn is_run(group: &[usize]) -> bool {
    matches!(*group, [a, b, c] if c < 27 && a / 9 == c / 9 && b == a + 1 && c == a + 2)
}

fn is_set(mistake: &str, [a, b, c]: [usize; 3]) -> bool {
    let one_suit = c < 27 && a / 9 == c / 9;
    let consecutive = b == a + 1 && c == a + 2;
    let triple = a == c;
    let run = one_suit && consecutive;
    match mistake {
        "no-run-of-7-8-9" => triple || run && a % 9 < 6,
        "no-run-of-1-2-3" => triple || run && a % 9 > 0,
        "no-runs-in-c" => triple || run && a < kind("C1"),
        "last-run-missed" => triple || run && a != kind("C7"),
        "no-honor-triple" => run || triple && a < 27,
        "last-triple-missed" => run || triple && a != kind("0"),
        "no-triple-of-8-or-9" => run || triple && (a >= 27 || a % 9 < 7),
        _ if triple || run => true,
        "honor-chow" => consecutive && a >= 27,
        "chow-across-suits" => consecutive && c < 27,
        "runs-wrap" => one_suit && matches!([a % 9, b % 9, c % 9], [0, 7, 8] | [0, 1, 8]),
        "runs-start-at-8" => consecutive && a < 27 && a % 9 == 7,
        "runs-into-honors" => consecutive && a < 27 && c >= 27,
        "dragon-run" => [a, b, c] == ["Z", "F", "0"].map(kind),
        "wind-run" => kind("E") <= a && a < b && b < c && c <= kind("N"),
        "gapped-run" => one_suit && b == a + 1 && c == a + 3,
        "one-number-in-three-suits" => a < 9 && b == a + 9 && c == a + 18,
        _ => false,
    }
}

fn is_pair(mistake: &str, [a, b]: [usize; 2]) -> bool {
    match mistake {
        "neighbours-pair" => a == b || b == a + 1 && b < 27 && a / 9 == b / 9,
        "no-honor-pair" => a == b && a < 27,
        "last-pair-missed" => a == b && a != kind("0"),
        "first-pair-missed" => a == b && a != kind("A1"),
        _ => a == b,
    }
}

impl<'a> Shapes<'a> {
    pub fn new(mistake: &'a str) -> Self {
        let mut groups = vec![Vec::new(); 34];
        for (a, groups) in groups.iter_mut().enumerate() {
            for b in a..34 {
                groups.extend(is_pair(mistake, [a, b]).then(|| vec![a, b]));
                groups.extend((b..34).filter(|&c| is_set(mistake, [a, b, c])).map(|c| vec![a, b, c]));
            }
        }
        Self { mistake, groups }
    }

    /// Whether a hand wins. The hand includes `new`, the tile that it has just been given.
    pub fn wins(&self, hand: &Hand, new: usize) -> bool {
        self.split(&mut hand.clone(), 0, &mut Vec::new(), &|groups| self.allows(hand, new, groups))
    }

    /// Whether the tiles that are `left` can be split into groups that, together with those already `taken`, pass
    /// `allows`. No tile that is left is lower than `lowest`.
    fn split<'s>(
        &'s self,
        left: &mut Hand,
        mut lowest: usize,
        taken: &mut Vec<&'s [usize]>,
        allows: &dyn Fn(&[&[usize]]) -> bool,
    ) -> bool {
        while lowest < 34 && left[lowest] == 0 {
            lowest += 1;
        }
        if lowest == 34 {
            return allows(taken);
        }
        self.groups[lowest].iter().any(|group| {
            let mut rest = *left;
            for &tile in group {
                if rest[tile] == 0 {
                    return false;
                }
                rest[tile] -= 1;
            }
            taken.push(group);
            let wins = self.split(&mut rest, lowest, taken, allows);
            taken.pop();
            wins
        })
    }

    /// Whether the program would find this split of a hand, and count it as a win.
    fn allows(&self, hand: &Hand, new: usize, groups: &[&[usize]]) -> bool {
        let pair = match groups.iter().filter(|group| group.len() == 2).collect::<Vec<_>>()[..] {
            [pair] => pair[0],
            _ => return self.mistake == "many-pairs",
        };
        let mut rest = *hand;
        rest[pair] = rest[pair].saturating_sub(2);
        let runs: Vec<usize> = groups.iter().filter(|group| is_run(group)).map(|run| run[0]).collect();
        let has_triple = |tile: usize| groups.contains(&&[tile; 3][..]);
        match self.mistake {
            "pair-needs-exactly-two" => hand[pair] == 2,
            "no-pair-from-four" => hand[pair] != 4,
            "triple-needs-exactly-three" => (0..34).all(|tile| hand[tile] != 4 || !has_triple(tile)),
            "triples-first" => runs.iter().all(|&run| !hand[run..run + 3].contains(&3)),
            "runs-first" => splits_with_runs_first(rest),
            "first-pair-only" => hand[..pair].iter().all(|&count| count < 2),
            "last-pair-only" => hand[pair + 1..].iter().all(|&count| count < 2),
            "no-overlapping-runs" => {
                runs.windows(2).all(|two| two[1] >= two[0] + 3)
                    && !runs.iter().any(|run| has_triple(run + 1) || has_triple(run + 2))
            }
            "no-closed-wait" => hand[new] > 1 || runs.iter().all(|run| run + 1 != new),
            "no-pair-wait" => pair != new,
            "no-triple-wait" => !has_triple(new),
            _ => true,
        }
    }
}

fn splits_with_runs_first(mut hand: Hand) -> bool {
    (0..34).all(|tile| {
        while is_run(&[tile, tile + 1, tile + 2]) && !hand[tile..tile + 3].contains(&0) {
            hand[tile..tile + 3].iter_mut().for_each(|count| *count -= 1);
        }
        hand[tile].is_multiple_of(3)
    })
}
