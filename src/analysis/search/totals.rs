//! What a search has found.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write as _;

use serde::{Deserialize, Serialize};

use super::soups::Soups;
use crate::analysis::census::common_name;

/// The soups that are kept as samples of each object.
pub const MAX_SAMPLES: usize = 10;
/// The length of the list of the longest-lived soups.
pub const MAX_LONGEST: usize = 10;
/// The soups that are kept as samples of those that did not settle.
const MAX_UNSETTLED_SAMPLES: usize = 100;

/// The census of some soups that follow each other, each known by its index.
///
/// Every list holds the first or the greatest of its kind, so the totals do not depend on how the soups were shared out,
/// and their size does not grow with the number of soups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchTotals {
    pub soups: u64,
    /// By apgcode.
    pub objects: BTreeMap<String, ObjectTotal>,
    /// The longest first.
    pub longest: Vec<LongLivedSoup>,
    /// How many soups were not shown to settle or to grow steadily. Their objects are not counted.
    pub unsettled: u64,
    pub unsettled_samples: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectTotal {
    pub count: u64,
    /// The first soups that left it.
    pub samples: Vec<u64>,
    /// For what moves, such as "c/4 diagonal".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LongLivedSoup {
    pub index: u64,
    pub lifespan: u64,
}

impl ObjectTotal {
    /// Counts one more in a soup that is no earlier than those before.
    #[inline]
    pub(super) fn add_one(&mut self, soup: u64) {
        self.count += 1;
        if self.samples.len() < MAX_SAMPLES && self.samples.last() != Some(&soup) {
            self.samples.push(soup);
        }
    }
}

impl SearchTotals {
    /// Adds the totals of the soups that come next.
    pub(super) fn append(&mut self, later: Self) {
        self.soups += later.soups;
        for (apgcode, ObjectTotal { count, samples, speed }) in later.objects {
            let total = self.objects.entry(apgcode).or_default();
            total.count += count;
            total.samples.extend(samples);
            total.samples.truncate(MAX_SAMPLES);
            total.speed = speed;
        }
        for soup in later.longest {
            self.add_lifespan(soup);
        }
        self.unsettled += later.unsettled;
        self.unsettled_samples.extend(later.unsettled_samples);
        self.unsettled_samples.truncate(MAX_UNSETTLED_SAMPLES);
    }

    pub(super) fn add_lifespan(&mut self, soup: LongLivedSoup) {
        self.longest.push(soup);
        self.longest.sort_unstable_by_key(|soup| (Reverse(soup.lifespan), soup.index));
        self.longest.truncate(MAX_LONGEST);
    }

    /// A soup with a shorter lifespan cannot be among the longest-lived.
    pub(super) fn lifespan_to_beat(&self) -> u64 {
        self.longest.get(MAX_LONGEST - 1).map_or(0, |soup| soup.lifespan)
    }

    /// Whether enough soups have been tried to say that most never settle.
    pub fn is_explosive(&self) -> bool {
        self.soups >= 8 && 2 * self.unsettled > self.soups
    }

    pub fn object_count(&self) -> u64 {
        self.objects.values().map(|total| total.count).sum()
    }

    /// Each apgcode with its total, the commonest first.
    pub fn commonest_first(&self) -> Vec<(&str, &ObjectTotal)> {
        let mut objects: Vec<_> = self.objects.iter().map(|(code, total)| (code.as_str(), total)).collect();
        objects.sort_by_key(|(_, total)| Reverse(total.count));
        objects
    }

    /// A row for each object, the commonest first. Its last cell has the ids of its samples, with spaces between them.
    pub fn csv(&self, soups: &Soups) -> String {
        let mut text = "apgcode,name,count,per_soup,samples\n".to_owned();
        for (apgcode, total) in self.commonest_first() {
            // Names are ours and have no quotes, and an id has only letters, digits and underscores.
            let name = common_name(apgcode).unwrap_or_default();
            let per_soup = total.count as f64 / self.soups as f64;
            let samples: Vec<String> = total.samples.iter().map(|&index| soups.id(index)).collect();
            let _ =
                writeln!(text, "{apgcode},\"{name}\",{},{per_soup:.6e},{}", total.count, samples.join(" "));
        }
        text
    }
}
