//! The pages and pictures of `docs` that are built in. Those for contributors and the gallery are left out.

use std::sync::LazyLock;

use super::markdown::{self, Block};

macro_rules! built_in {
    ($include:ident: $($name:literal),*) => {
        [$(($name, $include!(concat!("../../../docs/", $name)))),*]
    };
}

pub struct ManualPage {
    /// The name of its file, by which other pages link to it.
    pub file: &'static str,
    pub blocks: Vec<Block>,
}

impl ManualPage {
    /// All pages, in the order of reading.
    pub fn all() -> &'static [Self] {
        static PAGES: LazyLock<Vec<ManualPage>> = LazyLock::new(|| {
            let texts = built_in!(include_str:
                "tour.md", "golly.md", "using.md", "keys.md", "building.md", "studying.md", "search.md", "filters.md", "motion.md", "show.md",
                "export.md", "forum.md", "rules.md", "rule-files.md", "formats.md", "scripts.md", "command-line.md", "engines.md",
                "limits.md", "glossary.md"
            );
            texts
                .into_iter()
                .map(|(file, text)| ManualPage { file, blocks: markdown::blocks(text) })
                .collect()
        });
        &PAGES
    }

    pub fn title(&self) -> &str {
        match self.blocks.first() {
            Some(Block::Heading { text, .. }) => text,
            _ => self.file,
        }
    }
}

/// A place in the manual, by its indices in `ManualPage::all` and in that page's blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub page: usize,
    pub block: usize,
}

impl Bookmark {
    /// Where a link on the page with this index leads. `None` if that is not built in.
    pub fn of_link(link: &str, from_page: usize) -> Option<Self> {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let pages = ManualPage::all();
        let page =
            if file.is_empty() { from_page } else { pages.iter().position(|page| page.file == file)? };
        if anchor.is_empty() {
            return Some(Self { page, block: 0 });
        }
        let is_meant =
            |block: &Block| matches!(block, Block::Heading { text, .. } if markdown::anchor(text) == anchor);
        Some(Self { page, block: pages[page].blocks.iter().position(is_meant)? })
    }
}

/// The file of a picture, by its path in `docs`.
pub fn picture(path: &str) -> Option<&'static [u8]> {
    let pictures: [(&str, &[u8]); _] = built_in!(include_bytes:
        "tour/welcome.jpg", "tour/lesson.jpg", "tour/library.jpg", "tour/look.jpg", "tour/timeline.jpg", "tour/export.jpg"
    );
    pictures.into_iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_within_the_manual_leads_somewhere_and_the_tour_has_its_pictures() {
        let mut links = 0;
        for (index, page) in ManualPage::all().iter().enumerate() {
            for block in &page.blocks {
                if let Block::Picture { path, .. } = block {
                    assert!(picture(path).is_some() || page.file != "tour.md", "{path}");
                }
                for link in block.spans().filter_map(|span| span.link.as_deref()) {
                    let file = link.split('#').next().unwrap();
                    if file.is_empty() || ManualPage::all().iter().any(|page| page.file == file) {
                        links += 1;
                        assert!(Bookmark::of_link(link, index).is_some(), "{link} in {}", page.file);
                    }
                }
            }
        }
        assert!(links > 50, "{links}");
    }
}
