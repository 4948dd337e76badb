//! What a test set should catch, as a list of *targets*: misreadings, mutants and obligations (see [`Role`]). Each
//! target has a variant of the game, which is played as one of the [`Worlds`].
//!
//! An obligation says that some element of the rules has to decide a case. An element decides a case exactly when the
//! game without that element has another verdict. So obligations and wrong solutions are checked in the same way: a
//! case *meets* a target if the target's variant gives it a wrong verdict.

use std::ops::RangeInclusive;

use super::{Context, MAX_VERDICTS, Misreading, Preceding, Verdict, Worlds};

/// Why a target is in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    /// One of the few wrong solutions that get a rule wrong, and that every test set has to catch.
    Misreading,
    /// Any other solution with one mistake.
    Mutant,
    /// A mutant that generation never sees, so that the share caught says how a set does on unknown bugs.
    HeldOut,
    /// An element of the rules or of the format that has to decide some case.
    Obligation,
}

/// Which changes of verdict meet a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictChange {
    /// Any wrong verdict.
    Any,
    /// Any wrong verdict, on a case whose right verdict is this one.
    From(Verdict),
    /// This verdict, on a case where it is wrong.
    To(Verdict),
}

/// One thing that a test set should catch: a wrong solution or an obligation.
pub struct Target {
    /// A wrong solution's name. An obligation has none.
    pub name: String,
    /// What the solution gets wrong, or the case that the obligation asks for.
    pub about: String,
    pub role: Role,
    /// The weight that the killer generator gives to meeting this target. It is at least 1.
    pub worth: u8,
    is_rare: bool,
    pub change: VerdictChange,
    /// The [extents](super::Game::extent) of the cases that can meet the target.
    pub extents: RangeInclusive<u8>,
}

impl Target {
    /// Marks a target that very few cases meet. A killer set does not look for those, but takes them from the game's
    /// [rare cases](super::Generate::rare_cases).
    pub fn rare(&mut self) {
        self.is_rare = true;
    }

    /// Lets only cases of these extents meet the target.
    pub fn at(&mut self, extents: RangeInclusive<u8>) -> &mut Self {
        self.extents = extents;
        self
    }

    /// Sets the target's weight in the killer generator.
    pub fn worth(&mut self, worth: u8) -> &mut Self {
        self.worth = worth;
        self
    }
}

/// A game's targets while they are being listed. Each has a *mutation* `M`, the game's own description of how the target's
/// variant departs from the rules. A target's index is also its bit in [`Worlds`].
pub struct Listing<M> {
    pub targets: Vec<Target>,
    pub mutations: Vec<M>,
}

impl<M> Listing<M> {
    /// Starts with the named misreadings.
    pub fn new(misreadings: impl IntoIterator<Item = (Misreading, M)>) -> Self {
        let mut listing = Self { targets: Vec::new(), mutations: Vec::new() };
        for (Misreading { name, about }, mutation) in misreadings {
            listing.add(name.to_owned(), about.to_owned(), Role::Misreading, VerdictChange::Any, mutation).worth(20);
        }
        listing
    }

    /// Adds a mutant. Every third mutant is [held out](Role::HeldOut).
    pub fn mutant(&mut self, name: impl Into<String>, about: impl Into<String>, mutation: M) -> &mut Target {
        let mutants = self.targets.iter().filter(|target| matches!(target.role, Role::Mutant | Role::HeldOut)).count();
        self.add(
            name.into(),
            about.into(),
            if mutants % 3 == 2 { Role::HeldOut } else { Role::Mutant },
            VerdictChange::Any,
            mutation,
        )
        .worth(4)
    }

    /// Adds an obligation. `case` describes the case that is asked for, and `mutation` has to change that case's verdict as
    /// `change` says.
    pub fn oblige(&mut self, case: impl Into<String>, change: VerdictChange, mutation: M) -> &mut Target {
        self.add(String::new(), case.into(), Role::Obligation, change, mutation)
    }

    fn add(&mut self, name: String, about: String, role: Role, change: VerdictChange, mutation: M) -> &mut Target {
        self.mutations.push(mutation);
        self.targets.push(Target { name, about, role, worth: 2, is_rare: false, change, extents: 0..=u8::MAX });
        self.targets.last_mut().expect("one has just been added")
    }
}

/// A game's targets, ready to check cases against.
pub struct Catalogue {
    pub targets: Vec<Target>,
    /// The targets that are slow to check, such as those that need a search of their own or make the shared search much
    /// wider.
    pub costly: Worlds,
    /// The targets whose verdict can depend on earlier cases.
    pub contextual: Worlds,
    /// The [rare](Target::rare) targets.
    pub rare: Worlds,
    /// The targets that a case of each extent can meet.
    by_extent: Vec<Worlds>,
    /// For each right verdict, the targets that each wrong answer meets. The array is indexed like [`Answers::given`].
    by_change: Vec<(Verdict, [Worlds; MAX_VERDICTS + 1])>,
}

/// What each world answers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    /// The worlds that give each of the game's verdicts, in the order of `Game::verdicts`. The last set has the worlds
    /// that give no verdict at all. A world that is in no set was not asked, or was not decided in time.
    pub given: [Worlds; MAX_VERDICTS + 1],
}

impl Answers {
    /// The worlds that were decided.
    pub fn decided(&self) -> Worlds {
        self.given.iter().fold(Worlds::NONE, |all, &worlds| all | worlds)
    }
}

impl Catalogue {
    /// The catalogue of a game with these verdicts.
    pub fn new(targets: Vec<Target>, verdicts: &[Verdict], costly: Worlds, contextual: Worlds) -> Self {
        assert!(targets.len() <= <Worlds>::ALL.count() as usize, "each target needs a bit: give `Worlds` more words");
        let select = |test: &dyn Fn(&Target) -> bool| {
            (0..targets.len()).filter(|&world| test(&targets[world])).collect::<Worlds>()
        };
        let by_extent = (0..=u8::MAX).map(|extent| select(&|target| target.extents.contains(&extent))).collect();
        let changes = |right: Verdict| {
            std::array::from_fn(|answer_index| {
                let wrong = verdicts.get(answer_index).copied();
                let fits = |target: &Target| {
                    [Some(VerdictChange::Any), Some(VerdictChange::From(right)), wrong.map(VerdictChange::To)]
                        .contains(&Some(target.change))
                };
                select(&fits).when(wrong != Some(right))
            })
        };
        let by_change = verdicts.iter().map(|&right| (right, changes(right))).collect();
        let rare = select(&|target| target.is_rare);
        Self { targets, costly, contextual, rare, by_extent, by_change }
    }

    /// The targets with any of these roles.
    pub fn with_roles(&self, roles: &[Role]) -> Worlds {
        (0..self.targets.len()).filter(|&world| roles.contains(&self.targets[world].role)).collect()
    }

    /// The targets that some case with this verdict and extent could meet.
    pub fn open_to(&self, right: Verdict, extent: u8) -> Worlds {
        self.met(&Answers { given: [Worlds::ALL; MAX_VERDICTS + 1] }, right, extent)
    }

    /// The targets that a case meets.
    pub fn met(&self, answers: &Answers, right: Verdict, extent: u8) -> Worlds {
        let changes = self.by_change.iter().filter(|(verdict, _)| *verdict == right).flat_map(|(_, changes)| changes);
        changes.zip(answers.given).fold(Worlds::NONE, |all, (&change, given)| all | change & given)
            & self.by_extent[usize::from(extent)]
    }
}

/// A valid record, with the context that a faulty solution could carry over to it from earlier cases.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub record: &'a [u8],
    /// The previous record of the same input.
    pub previous: Option<&'a [u8]>,
    /// How many records and tokens come earlier in the same input.
    pub preceding: Preceding,
}

impl<'a> Situation<'a> {
    /// The situation of each record of one input.
    pub fn of_all(records: &'a [Vec<u8>]) -> impl Iterator<Item = Self> {
        records.iter().scan((None, Preceding::default()), |(previous, preceding), record| {
            Some(Self {
                record,
                previous: previous.replace(&record[..]),
                preceding: std::mem::replace(preceding, preceding.and(record)),
            })
        })
    }
}

/// A game's catalogue, and the solver that plays the catalogue's variants.
pub trait Mutants {
    /// The game's catalogue. Its first targets are the game's misreadings, in their order.
    fn catalogue(&self) -> &'static Catalogue;

    /// What the `wanted` worlds answer.
    fn answers(&self, situation: Situation<'_>, wanted: Worlds, context: &mut Context<'_>) -> Answers;
}
