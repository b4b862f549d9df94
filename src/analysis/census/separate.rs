//! Cuts cells into objects, and predicts whether any two will meet.

use std::sync::Arc;

use super::behaviour::{Behaviours, Species};
use super::cluster::Cluster;
use super::cover::Cover;
use super::cycle::Cycle;
use super::isometry::Isometry;
use super::track::{FloatRect, ShipTrack};
use crate::analysis::population_cycle::PopulationCycle;
use crate::life::regions::{self, Contact, Groups};
use crate::life::{Motion, Pattern, Point, Rect, Run, Topology};

/// One object where it lies in a pattern.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub species: Arc<Species>,
    /// The corner of its cluster, from which the cells of its species are counted.
    pub corner: Point,
}

impl Object {
    pub fn area(&self) -> Rect {
        self.species.area.translated(self.corner.x, self.corner.y)
    }

    /// Its live cells. If it lies across a seam, some are beyond the grid's edge.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.species.cells.iter().map(|cell| cell.offset(self.corner.x, self.corner.y))
    }
}

/// The cells of one generation, sorted into objects and the rest.
pub struct Separation {
    /// The objects that repeat by themselves. They are listed only under two-state rules of range 1.
    pub objects: Vec<Object>,
    /// The cells that do not repeat by themselves.
    pub rest: Vec<Run>,
    /// Each motion that occurs among the cells that do repeat.
    pub motions: Vec<Motion>,
    pub outlook: Outlook,
}

/// What the objects say about the future.
pub enum Outlook {
    /// All the cells repeat, and none will ever act on those of another object.
    Settled(PopulationCycle),
    /// A ship may come near something, but not before so many generations.
    MeetingIn(u64),
    Unknown,
}

/// How hard to look for the other pieces of an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only what overlaps is joined.
    Glance,
    Quick,
    /// Enough for all that soups leave.
    Thorough,
    /// Also finds objects in which a ship travels between distant pieces.
    Exhaustive,
    /// As `Exhaustive`, for cells that are known to come back as a whole. They are first followed as one cluster, which
    /// spares the many trials of pieces that do not repeat by themselves.
    WholeFirst,
}

impl Effort {
    /// The farthest that a piece looks for others, in cells.
    fn reach(self) -> u32 {
        match self {
            Self::Glance => 0,
            Self::Quick => 2,
            Self::Thorough => 16,
            Self::Exhaustive | Self::WholeFirst => 2048,
        }
    }
}

/// One separation of one pattern.
///
/// Cells that could act on each other now are a cluster. Clusters that keep near each other are joined, and one that
/// does not repeat is joined on trial with those ever further around it. In the end either every cluster repeats
/// and keeps clear of all that move as it does, or the outlook is not `Settled`.
pub struct Separator<'a> {
    behaviours: &'a mut Behaviours,
    cover: Cover,
    /// Cells that are at most so far apart have a neighbour in common.
    contact: i64,
    /// Tracks are counted from here.
    origin: Point,
    /// Longer periods are not found.
    longest: usize,
    /// No more is learnt once the work of `behaviours` has come to this.
    max_work: usize,
    clusters: Vec<Cluster>,
    /// Whether some cluster is near an image of itself.
    is_crowded: bool,
}

/// The track of a cluster, or its image across a seam.
struct PlacedTrack {
    track: ShipTrack,
    /// The index of the cluster.
    cluster: usize,
    /// The move that takes the cluster to this image.
    isometry: Isometry,
}

/// Two clusters that are near each other once the second is moved.
struct NearPair {
    first: usize,
    second: usize,
    isometry: Isometry,
    has_one_velocity: bool,
}

impl<'a> Separator<'a> {
    /// The work, in cells stepped, that an exhaustive search may take. It is a few seconds' worth.
    const EXHAUSTIVE_WORK: usize = 1 << 25;
    /// Further from the origin, floats are too coarse to prove that tracks keep apart.
    const MAX_COORDINATE: f64 = 1e14;

    pub fn new(behaviours: &'a mut Behaviours, topology: Topology, longest: usize) -> Self {
        let range = behaviours.transition.range();
        let has_symmetry = |symmetry| {
            behaviours.two_state_rule().is_some_and(|two_state_rule| two_state_rule.has_symmetry(symmetry))
        };
        Self {
            cover: Cover::new(topology, range, has_symmetry),
            behaviours,
            contact: 2 * i64::from(range),
            origin: Point::default(),
            longest,
            max_work: usize::MAX,
            clusters: Vec::new(),
            is_crowded: false,
        }
    }

    /// `cells` must be those of an even generation.
    pub fn separate(mut self, cells: &Pattern, effort: Effort) -> Separation {
        if effort == Effort::WholeFirst
            && let Some(whole) = self.as_one_cluster(cells)
        {
            self.clusters = vec![whole];
            return self.finish();
        }
        if effort.reach() > Effort::Thorough.reach() {
            self.max_work = self.behaviours.work + Self::EXHAUSTIVE_WORK;
        }
        self.gather(cells);
        let doubling = std::iter::successors(Some(1), |reach| Some(2 * reach));
        for reach in [0].into_iter().chain(doubling).take_while(|&reach| reach <= effort.reach()) {
            if reach > Effort::Thorough.reach() {
                self.mark_threatened_ships();
                let is_done = !self.clusters.iter().any(Cluster::may_be_incomplete);
                if is_done || self.behaviours.work >= self.max_work {
                    break;
                }
            } else if reach > 0 && !self.clusters.iter().any(Cluster::may_be_incomplete) {
                continue;
            }
            loop {
                let has_joined = self.join_neighbours(reach);
                if !has_joined {
                    break;
                }
            }
        }
        self.finish()
    }

    /// All the cells as one cluster, if they repeat as that. `None` also on a grid with seams, where they may lie apart.
    fn as_one_cluster(&mut self, cells: &Pattern) -> Option<Cluster> {
        let cells_to_step = cells.stats().population.0 * self.longest as u128;
        if self.cover.has_seams() || cells_to_step > Cycle::MOST_CELLS as u128 {
            return None;
        }
        let runs = regions::runs_of(cells);
        self.origin = self.cover.origin_near(runs.first()?.start);
        Some(self.studied(Cluster::new(runs))).filter(|whole| whole.behaviour.is_some())
    }

    /// Makes the first clusters, of the cells that are in contact.
    fn gather(&mut self, cells: &Pattern) {
        let runs = regions::runs_of(cells);
        if let Some(first) = runs.first() {
            self.origin = self.cover.origin_near(first.start);
        }
        let groups = regions::connected(&runs, Contact::Within(self.contact));
        self.clusters = groups.split(runs).into_iter().map(Cluster::new).collect();
        while self.cover.has_seams() {
            let mut pairs = self.near_pairs(0);
            pairs.retain(|pair| {
                pair.isometry != Isometry::IDENTITY
                    && self.clusters[pair.first].touches(
                        &self.clusters[pair.second],
                        pair.isometry,
                        self.contact,
                    )
            });
            if pairs.is_empty() {
                break;
            }
            self.join(&pairs, |_, pieces| merged(&pieces));
        }
        let clusters = std::mem::take(&mut self.clusters);
        self.clusters = clusters.into_iter().map(|cluster| self.studied(cluster)).collect();
    }

    /// Joins clusters that keep near each other, and on trial those within `reach` of one that may be incomplete.
    /// Returns whether any were joined.
    fn join_neighbours(&mut self, reach: u32) -> bool {
        let mut pairs = self.near_pairs(reach);
        pairs.retain(|pair| {
            let clusters = [&self.clusters[pair.first], &self.clusters[pair.second]];
            // Still lifes that are not in contact never will be, however their boxes lie.
            let are_still = clusters.iter().all(|cluster| cluster.is_still());
            // A spark may be all that keeps a ship from repeating, but a stream should not swallow its gun.
            let is_on_trial = reach > 0 && clusters.iter().any(|cluster| cluster.may_be_incomplete());
            !are_still && (pair.has_one_velocity || is_on_trial)
        });
        if pairs.is_empty() {
            return false;
        }
        self.join(&pairs, |separator, pieces| {
            let mut cluster = separator.studied(merged(&pieces));
            if reach > 0 && cluster.behaviour.is_none() {
                cluster.pieces = pieces;
            }
            cluster
        });
        true
    }

    /// Finds the clusters that may act on each other, or that are within `reach` of one that may be incomplete.
    fn near_pairs(&mut self, reach: u32) -> Vec<NearPair> {
        let mut placed = Vec::with_capacity(self.clusters.len());
        for (index, cluster) in self.clusters.iter().enumerate() {
            let mut track = self.padded_track(cluster);
            if cluster.may_be_incomplete() {
                track.span = track.span.grown(reach.into());
            }
            placed.push(PlacedTrack { track, cluster: index, isometry: Isometry::IDENTITY });
            for (isometry, image) in self.cover.images(track) {
                placed.push(PlacedTrack { track: image, cluster: index, isometry });
            }
        }
        // From left to right, a track need only be compared with those that start before it ends.
        placed.sort_unstable_by(|a, b| a.track.span.start[0].total_cmp(&b.track.span.start[0]));
        self.is_crowded = false;
        let mut pairs = Vec::new();
        for (index, first) in placed.iter().enumerate() {
            let span = first.track.span;
            let candidates =
                placed[index + 1..].iter().take_while(|other| other.track.span.start[0] < span.end[0]);
            for second in candidates.filter(|other| other.track.span.overlaps(span)) {
                if first.cluster == second.cluster {
                    self.is_crowded = true;
                    continue;
                }
                pairs.push(NearPair {
                    first: first.cluster,
                    second: second.cluster,
                    isometry: second.isometry.relative_to(first.isometry),
                    has_one_velocity: first.track.motion.velocity() == second.track.motion.velocity(),
                });
            }
        }
        pairs
    }

    /// A cluster's track with a margin, such that two clusters can act on each other only while theirs overlap.
    fn padded_track(&self, cluster: &Cluster) -> ShipTrack {
        // Spans with exactly `contact` cells between them must stay apart whatever the rounding.
        let padding = self.contact as f64 / 2.0 - 0.0005;
        let track = cluster.track(self.origin);
        ShipTrack { span: track.span.grown(padding), ..track }
    }

    /// Joins at least one of the pairs. `combine` makes one cluster of several.
    fn join(&mut self, pairs: &[NearPair], combine: impl Fn(&mut Self, Vec<Cluster>) -> Cluster) {
        let mut groups = Groups::new(self.clusters.len());
        let mut is_taken = vec![false; self.clusters.len()];
        for pair in pairs.iter().filter(|pair| pair.isometry == Isometry::IDENTITY) {
            groups.join(pair.first, pair.second);
            is_taken[pair.first] = true;
            is_taken[pair.second] = true;
        }
        // A cluster that is moved across a seam leaves its other pairs out of date, so they wait for the next round.
        for pair in pairs {
            if !is_taken[pair.first] && !is_taken[pair.second] {
                let second = std::mem::replace(&mut self.clusters[pair.second], Cluster::new(Vec::new()));
                self.clusters[pair.second] = self.moved(&second, pair.isometry);
                groups.join(pair.first, pair.second);
                is_taken[pair.first] = true;
                is_taken[pair.second] = true;
            }
        }
        for set in groups.split(std::mem::take(&mut self.clusters)) {
            let cluster = match <[Cluster; 1]>::try_from(set) {
                Ok([only]) => only,
                Err(pieces) => combine(self, pieces),
            };
            self.clusters.push(cluster);
        }
    }

    /// The same cluster as it is seen across a seam.
    fn moved(&mut self, cluster: &Cluster, isometry: Isometry) -> Cluster {
        let mut moved = Cluster::new(isometry.of_runs(&cluster.runs));
        moved.pieces = cluster.pieces.iter().map(|piece| self.moved(piece, isometry)).collect();
        if cluster.behaviour.is_some() { self.studied(moved) } else { moved }
    }

    /// The cluster with its behaviour filled in, if it repeats where it is.
    fn studied(&mut self, mut cluster: Cluster) -> Cluster {
        if cluster.area.area() > Cycle::LARGEST_AREA {
            return cluster;
        }
        if !self.behaviours.transition.is_alike_after_shift([cluster.area.left, cluster.area.top]) {
            // On a triangular grid, the cells must still point the same way once they are moved to the origin.
            cluster.area.left -= 1;
        }
        let runs = cluster.runs.iter().map(|run| run.translated(-cluster.area.left, -cluster.area.top));
        let longest = if self.behaviours.work < self.max_work { self.longest } else { 2 };
        cluster.behaviour = self.behaviours.of(runs.collect(), longest);
        if !self.cover.has_room_for(cluster.track(self.origin).span) {
            cluster.behaviour = None;
        }
        cluster
    }

    fn mark_threatened_ships(&mut self) {
        let meetings = self.meetings();
        for (cluster, meeting) in self.clusters.iter_mut().zip(meetings) {
            cluster.is_threatened = meeting.is_some();
        }
    }

    /// For each cluster that is a ship, the generations until it may come near something.
    fn meetings(&self) -> Vec<Option<f64>> {
        let tracks: Vec<ShipTrack> = self.clusters.iter().map(|cluster| self.padded_track(cluster)).collect();
        let (ships, fixed): (Vec<&ShipTrack>, Vec<&ShipTrack>) =
            tracks.iter().partition(|track| track.motion.is_moving());
        let around = fixed.iter().map(|track| track.span).reduce(FloatRect::union).map(ShipTrack::fixed);
        let first_meeting = |ship: &ShipTrack| {
            // Most ships have left all the fixed objects behind.
            let is_near = around.is_some_and(|around| self.cover.meeting(ship, &around).is_some());
            let others = ships.iter().chain(if is_near { &fixed[..] } else { &[] });
            let times = others.filter_map(|other| self.cover.meeting(ship, other));
            times.chain(self.cover.time_to_wall(ship)).reduce(f64::min)
        };
        tracks
            .iter()
            .map(|track| if track.motion.is_moving() { first_meeting(track) } else { None })
            .collect()
    }

    fn finish(mut self) -> Separation {
        let repeats = |cluster: &Cluster| cluster.behaviour.is_some();
        let is_proved = self.clusters.iter().all(repeats) && self.are_tracks_trustworthy();
        self.undo_failed_trials();
        let meeting = if self.clusters.iter().all(repeats) {
            self.meetings().into_iter().flatten().reduce(f64::min)
        } else {
            None
        };
        let mut objects = Vec::new();
        let mut rest = Vec::new();
        let mut motions = Vec::new();
        let mut populations = PopulationCycle::default();
        for cluster in self.clusters {
            let Some(behaviour) = cluster.behaviour else {
                rest.extend(cluster.runs);
                continue;
            };
            let corner = cluster.area.corner();
            objects.extend(behaviour.parts.iter().map(|species| Object { species: species.clone(), corner }));
            populations.add(&behaviour.populations);
            if !motions.contains(&behaviour.track.motion) {
                motions.push(behaviour.track.motion);
            }
        }
        let outlook = match meeting {
            Some(generations) => Outlook::MeetingIn(generations as u64),
            None if is_proved => Outlook::Settled(populations),
            None => Outlook::Unknown,
        };
        Separation { objects, rest, motions, outlook }
    }

    fn are_tracks_trustworthy(&self) -> bool {
        let exact = FloatRect { start: [-Self::MAX_COORDINATE; 2], end: [Self::MAX_COORDINATE; 2] };
        let mut spans = self.clusters.iter().map(|cluster| self.padded_track(cluster).span);
        !self.is_crowded && spans.all(|span| exact.encloses(span) && self.cover.is_near(span))
    }

    /// Gives back the objects that were joined to cells which did not come to repeat by it.
    fn undo_failed_trials(&mut self) {
        let mut waiting: Vec<Cluster> =
            self.clusters.extract_if(.., |cluster| !cluster.pieces.is_empty()).collect();
        while let Some(cluster) = waiting.pop() {
            if cluster.pieces.is_empty() {
                self.clusters.push(cluster);
            } else {
                waiting.extend(cluster.pieces);
            }
        }
    }
}

fn merged(pieces: &[Cluster]) -> Cluster {
    let mut runs: Vec<Run> = pieces.iter().flat_map(|piece| &piece.runs).copied().collect();
    runs.sort_unstable_by_key(|run| (run.start.y, run.start.x));
    Cluster::new(runs)
}
