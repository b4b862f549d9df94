//! Puts a diagram together from nodes and from a table's transitions, with a limit on the work.
//!
//! A node is kept as runs of states that lead the same way, since few states differ in most of them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::form::{Diagram, Form};
use crate::life::State;

/// Numbers below `UNDECIDED` are results, whatever cells are still to be read.
pub type Node = u32;
const UNDECIDED: Node = 256;
const FIRST_BRANCH: Node = UNDECIDED + 1;

/// The work that one diagram may take, counted in runs. It is about half a second's worth.
const MOST_WORK: usize = 40_000_000;
/// Finding a node again costs as much as this many of its runs.
const WORK_PER_NODE: usize = 24;
pub(super) const MOST_ENTRIES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule expands past the limit of 2 million transitions or 16 million entries")]
pub struct TooLarge;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn contains(&self, state: State) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// The states at which it starts or stops holding them.
    fn edges(&self) -> impl Iterator<Item = u32> {
        let below = |word: usize| word.checked_sub(1).map_or(0, |lower| self.0[lower] >> 63);
        Self(std::array::from_fn(|word| self.0[word] ^ (self.0[word] << 1 | below(word))))
            .members()
            .map(u32::from)
    }

    pub fn members(mut self) -> impl Iterator<Item = State> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let bit = self.0[word].trailing_zeros();
            self.0[word] &= self.0[word] - 1;
            Some((64 * word as u32 + bit) as State)
        })
    }
}

impl FromIterator<State> for StateSet {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        let mut set = Self::default();
        for state in states {
            set.0[usize::from(state / 64)] |= 1 << (state % 64);
        }
        set
    }
}

/// States in a row that lead the same way: the state after the last of them, and the node that they lead to.
type Run = (u32, Node);

/// Makes the nodes of one diagram from the results upward, and `finish` lays them out.
///
/// Equal nodes are made once and have one number. Each step is charged to `work_left`, so that a table that would
/// expand too far fails soon with `TooLarge`.
pub struct DiagramBuilder {
    states: u32,
    branches: Vec<Rc<[Run]>>,
    known: FxHashMap<Rc<[Run]>, Node>,
    overlays: FxHashMap<[Node; 2], Node>,
    work_left: usize,
}

impl DiagramBuilder {
    pub fn new(states: u16) -> Self {
        Self { work_left: MOST_WORK, ..Self::unlimited(states) }
    }

    pub(super) fn unlimited(states: u16) -> Self {
        Self {
            states: states.into(),
            branches: Vec::new(),
            known: FxHashMap::default(),
            overlays: FxHashMap::default(),
            work_left: usize::MAX,
        }
    }

    /// `children` has one for each state.
    pub fn node(&mut self, children: impl Iterator<Item = Node>) -> Result<Node, TooLarge> {
        self.branch((1..).zip(children).collect())
    }

    /// Leads to `result` if each cell in turn is in its set, and else is undecided.
    pub fn in_order(
        &mut self,
        sets: impl DoubleEndedIterator<Item = StateSet>,
        result: Node,
    ) -> Result<Node, TooLarge> {
        sets.rev().try_fold(result, |child, set| {
            let ends = set.edges().filter(|&edge| edge < self.states).chain([self.states]);
            self.branch(
                ends.zip([UNDECIDED, child].into_iter().cycle()).filter(|&(end, _)| end > 0).collect(),
            )
        })
    }

    /// As `in_order`, where the cells may meet the sets in any order. There are at most eight.
    pub fn in_any_order(&mut self, sets: &[StateSet], result: Node) -> Result<Node, TooLarge> {
        let mut ends: Vec<u32> = sets.iter().flat_map(StateSet::edges).chain([self.states]).collect();
        ends.retain(|end| (1..=self.states).contains(end));
        ends.sort_unstable();
        ends.dedup();
        let bits =
            |holds: &dyn Fn(usize) -> bool| (0..sets.len()).map(|set| u8::from(holds(set)) << set).sum();
        let mut matching = MatchBuilder {
            runs: ends
                .iter()
                .map(|&end| (end, bits(&|set| sets[set].contains((end - 1) as State))))
                .collect(),
            earlier_twins: (0..sets.len())
                .map(|set| bits(&|other| other < set && sets[other] == sets[set]))
                .collect(),
            result,
            known: FxHashMap::default(),
        };
        matching.node(self, [0].into_iter().collect(), sets.len())
    }

    /// A node in which each of `nodes` decides what all before it leave undecided.
    pub fn first_of(&mut self, nodes: &[Node]) -> Result<Node, TooLarge> {
        if nodes.len() < 2 {
            return Ok(nodes.first().copied().unwrap_or(UNDECIDED));
        }
        let (earlier, later) = nodes.split_at(nodes.len() / 2);
        let pair = [self.first_of(earlier)?, self.first_of(later)?];
        self.overlay(pair)
    }

    /// Lays out the nodes under `root`, level by level. None of them may be undecided.
    pub fn finish(&self, root: Node, places: &[usize]) -> Result<Diagram, TooLarge> {
        let states = self.states as usize;
        let mut entries = Vec::new();
        let mut ends = Vec::new();
        let mut level = vec![root];
        for depth in 1..=places.len() {
            let end = entries.len() + states * level.len();
            if end > MOST_ENTRIES {
                return Err(TooLarge);
            }
            let mut starts = FxHashMap::default();
            for node in std::mem::take(&mut level) {
                let first = entries.len();
                for &(run_end, child) in &*self.runs(node) {
                    let start = *starts.entry(child).or_insert_with(|| {
                        level.push(child);
                        (end + states * (level.len() - 1)) as u32
                    });
                    entries
                        .resize(first + run_end as usize, if depth == places.len() { child } else { start });
                }
            }
            ends.push(end);
        }
        Ok(Diagram { states, places: places.to_vec(), entries, form: Form::Nodes { ends } })
    }

    fn runs(&self, node: Node) -> Rc<[Run]> {
        match node.checked_sub(FIRST_BRANCH) {
            Some(branch) => self.branches[branch as usize].clone(),
            None => Rc::new([(self.states, node)]),
        }
    }

    fn spend(&mut self, work: usize) -> Result<(), TooLarge> {
        self.work_left = self.work_left.checked_sub(work).ok_or(TooLarge)?;
        Ok(())
    }

    fn branch(&mut self, mut runs: Vec<Run>) -> Result<Node, TooLarge> {
        self.spend(WORK_PER_NODE + runs.len())?;
        runs.dedup_by(|later, earlier| {
            let has_same_child = later.1 == earlier.1;
            if has_same_child {
                earlier.0 = later.0;
            }
            has_same_child
        });
        if let [(_, child @ ..FIRST_BRANCH)] = runs[..] {
            return Ok(child);
        } else if let Some(&node) = self.known.get(&runs[..]) {
            return Ok(node);
        }
        let node = FIRST_BRANCH + self.branches.len() as Node;
        let runs = Rc::<[Run]>::from(runs);
        self.branches.push(runs.clone());
        self.known.insert(runs, node);
        Ok(node)
    }

    /// A node that decides as the first does, and as the second does where the first is undecided.
    fn overlay(&mut self, pair @ [first, second]: [Node; 2]) -> Result<Node, TooLarge> {
        if first == UNDECIDED {
            return Ok(second);
        } else if first < UNDECIDED || second == UNDECIDED || first == second {
            return Ok(first);
        }
        self.spend(WORK_PER_NODE / 4)?;
        if let Some(&node) = self.overlays.get(&pair) {
            return Ok(node);
        }
        let sides = pair.map(|node| self.runs(node));
        let mut at = [0; 2];
        let mut runs = Vec::new();
        while at[0] < sides[0].len() {
            let [upper, lower] = [sides[0][at[0]], sides[1][at[1]]];
            let end = upper.0.min(lower.0);
            runs.push((end, self.overlay([upper.1, lower.1])?));
            at = [at[0] + usize::from(upper.0 == end), at[1] + usize::from(lower.0 == end)];
        }
        let node = self.branch(runs)?;
        self.overlays.insert(pair, node);
        Ok(node)
    }
}

/// Matches cells to sets without trying each order. All that the cells so far decide is which groups of
/// sets they could have used up. A group is a bit for each set, so the groups fit a `StateSet`.
struct MatchBuilder {
    /// The ends of runs of states, each with the sets that hold it.
    runs: Vec<(u32, u8)>,
    /// Equal sets are used up in their order.
    earlier_twins: Vec<u8>,
    result: Node,
    known: FxHashMap<StateSet, Node>,
}

impl MatchBuilder {
    fn node(
        &mut self,
        builder: &mut DiagramBuilder,
        groups: StateSet,
        cells: usize,
    ) -> Result<Node, TooLarge> {
        if groups == StateSet::default() {
            return Ok(UNDECIDED);
        } else if cells == 0 {
            return Ok(self.result);
        } else if let Some(&node) = self.known.get(&groups) {
            return Ok(node);
        }
        builder.spend(2 * self.runs.len() * groups.members().count())?;
        let mut runs = Vec::new();
        for index in 0..self.runs.len() {
            let (end, holders) = self.runs[index];
            let grown = groups.members().flat_map(|used| {
                let sets = self.earlier_twins.iter().enumerate();
                let free =
                    sets.filter(move |&(set, twins)| (holders & !used) >> set & 1 == 1 && twins & !used == 0);
                free.map(move |(set, _)| used | 1 << set)
            });
            let grown = grown.collect();
            runs.push((end, self.node(builder, grown, cells - 1)?));
        }
        let node = builder.branch(runs)?;
        self.known.insert(groups, node);
        Ok(node)
    }
}
