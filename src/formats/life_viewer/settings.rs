//! The commands for the view and the playback.

use std::collections::BTreeMap;

use super::words::{Word, Words, removals, with_replaced};
use crate::life::State;

/// What `COLOR` calls the states of History.
const HISTORY_STATES: [&str; 7] = ["OFF", "ON", "HISTORY", "MARK1", "MARKOFF", "MARK2", "KILL"];
/// The themes that older scripts give by number.
const NUMBERED_THEMES: [&str; 8] = ["Mono", "Blues", "Fire", "Poison", "Yellow", "Gray", "Inverse", "Day"];
const NAMED_COLOURS: [(&str, [u8; 3]); 12] = [
    ("Black", [0, 0, 0]),
    ("White", [255, 255, 255]),
    ("Gray", [128, 128, 128]),
    ("Red", [255, 0, 0]),
    ("Green", [0, 128, 0]),
    ("Lime", [0, 255, 0]),
    ("Blue", [0, 0, 255]),
    ("Yellow", [255, 255, 0]),
    ("Cyan", [0, 255, 255]),
    ("Magenta", [255, 0, 255]),
    ("Orange", [255, 165, 0]),
    ("Purple", [128, 0, 128]),
];
/// Keywords that need no mention: those of labels, arguments of other commands, and those that only fit the viewer
/// into a web page.
const UNREMARKABLE: [&str; 23] = [
    "LABEL",
    "LABELSIZE",
    "FIXED",
    "OFF",
    "ON",
    "ALL",
    "LEFT",
    "RIGHT",
    "CENTER",
    "INITIAL",
    "SUPPRESS",
    "WIDTH",
    "HEIGHT",
    "POPUPWIDTH",
    "POPUPHEIGHT",
    "THUMBNAIL",
    "THUMBSIZE",
    "THUMBLAUNCH",
    "THUMBSTART",
    "THUMBZOOM",
    "NOGUI",
    "NOSOURCE",
    "MAXGRIDSIZE",
];

/// What a `COLOR` command colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViewerColour {
    Background,
    /// A cell that has just been born, and one that is old.
    Alive,
    AliveRamp,
    /// A cell that has just died, and one that has long been dead.
    Dead,
    DeadRamp,
    State(State),
}

impl ViewerColour {
    const NAMED: [(&str, Self); 5] = [
        ("BACKGROUND", Self::Background),
        ("ALIVE", Self::Alive),
        ("ALIVERAMP", Self::AliveRamp),
        ("DEAD", Self::Dead),
        ("DEADRAMP", Self::DeadRamp),
    ];

    fn named(name: &str) -> Option<Self> {
        let history_state = HISTORY_STATES.iter().position(|known| *known == name);
        match name.parse().ok().or(history_state.map(|state| state as State)) {
            Some(0) => Some(Self::Background),
            Some(state) => Some(Self::State(state)),
            None => Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, colour)| colour),
        }
    }

    fn name(self) -> String {
        match self {
            Self::State(state) => state.to_string(),
            _ => Self::NAMED.iter().filter(|(_, known)| *known == self).map(|(name, _)| *name).collect(),
        }
    }
}

/// What a script says of the view and the playback at its start. Each setting is `None` where it says nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewerSettings {
    /// In pixels a cell.
    pub zoom: Option<f64>,
    /// The middle of the view, in cells from the middle of the pattern.
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub steps_per_second: Option<f64>,
    pub step_size: Option<u32>,
    /// The playback stops once, after so many generations.
    pub stop: Option<u64>,
    /// The cells that the view moves in each generation.
    pub track: Option<[f64; 2]>,
    pub fits: bool,
    pub has_grid: Option<bool>,
    pub theme: Option<String>,
    pub colours: BTreeMap<ViewerColour, [u8; 3]>,
    /// The commands that are none of these, each once.
    pub left_out: Vec<String>,
}

impl ViewerSettings {
    pub fn of(comments: &[String]) -> Self {
        Self::read(comments).0
    }

    /// Puts the view, the pace and the colours of these settings in the place of any that the comments give.
    pub fn written_into(&self, comments: &[String]) -> Vec<String> {
        let (_, replaced) = Self::read(comments);
        let mut lines = with_replaced(comments, removals(replaced));
        let rounded = |number: f64| (100.0 * number).round() / 100.0 + 0.0;
        let numbers = [
            ("ZOOM", self.zoom.map(|zoom| if zoom < 1.0 { -1.0 / zoom } else { zoom })),
            ("X", self.x),
            ("Y", self.y),
            ("GPS", self.steps_per_second),
            ("STEP", self.step_size.map(f64::from)),
        ];
        let mut view: Vec<String> = numbers
            .iter()
            .filter_map(|&(name, number)| Some(format!("{name} {}", rounded(number?))))
            .collect();
        if self.has_grid == Some(true) {
            view.push("GRID".to_owned());
        }
        // Our labels keep their size at any zoom.
        view.push("LABELSIZE 14 FIXED".to_owned());
        let colour = |(what, [red, green, blue]): (&ViewerColour, &[u8; 3])| {
            format!("COLOR {} {red} {green} {blue}", what.name())
        };
        let colours: Vec<String> = self.colours.iter().map(colour).collect();
        let scripts = [&view[..]].into_iter().chain(colours.chunks(3));
        // They come before the other scripts, in which a later waypoint may have begun.
        let place = lines.iter().position(|line| line.contains("[[")).unwrap_or(lines.len());
        lines.splice(place..place, scripts.map(|commands| format!("#C [[ {} ]]", commands.join(" "))));
        lines
    }

    /// Also returns the words that `written_into` replaces.
    fn read(comments: &[String]) -> (Self, Vec<Word<'_>>) {
        let mut reader =
            SettingsReader { words: Words::of(comments), taken: Vec::new(), settings: Self::default() };
        let mut replaced = Vec::new();
        let mut is_at_start = true;
        while let Some(word) = reader.words.next() {
            reader.taken = vec![word];
            let is_camera = matches!(word.text, "ZOOM" | "Z" | "X" | "Y" | "GPS" | "STEP" | "THEME");
            if (is_at_start || !is_camera) && reader.obey(word.text).is_some() {
                if !matches!(word.text, "STOP" | "TRACK" | "AUTOFIT" | "T") {
                    replaced.append(&mut reader.taken);
                }
            } else if word.is_keyword() && !UNREMARKABLE.contains(&word.text) {
                // Each of these begins a waypoint, to which the camera's later commands belong.
                is_at_start &= !matches!(word.text, "T" | "PAUSE" | "POI");
                if !is_camera || is_at_start {
                    reader.leave_out();
                }
            }
        }
        (reader.settings, replaced)
    }
}

struct SettingsReader<'a> {
    words: Words<'a>,
    /// The words of the command that is being read.
    taken: Vec<Word<'a>>,
    settings: ViewerSettings,
}

impl<'a> SettingsReader<'a> {
    /// `None` for a command that is unknown or faulty.
    fn obey(&mut self, command: &str) -> Option<()> {
        match command {
            "ZOOM" | "Z" => {
                // A negative zoom gives the cells to a pixel.
                let zoom = self.number().filter(|&zoom| zoom != 0.0)?;
                self.settings.zoom = Some(if zoom < 0.0 { -1.0 / zoom } else { zoom });
            }
            "X" => self.settings.x = Some(self.number().filter(|x| x.abs() < 1e9)?),
            "Y" => self.settings.y = Some(self.number().filter(|y| y.abs() < 1e9)?),
            "GPS" => self.settings.steps_per_second = Some(self.number().filter(|&rate| rate > 0.0)?),
            "STEP" => self.settings.step_size = Some(self.number().filter(|&size| size >= 1.0)? as u32),
            "STOP" if self.is_off() => self.settings.stop = None,
            "STOP" => self.settings.stop = Some(self.number().filter(|&last| last >= 1.0)? as u64),
            "TRACK" => {
                let speeds = [self.number()?, self.number()?];
                self.settings.track = Some(speeds.map(|speed| speed.clamp(-500.0, 500.0)));
            }
            "T" => drop(self.number().filter(|&generation| generation == 0.0)?),
            "AUTOFIT" => self.settings.fits = !self.is_off(),
            "GRID" => self.settings.has_grid = Some(!self.is_off()),
            "THEME" => {
                let name = self.take(|_| true)?.text;
                let numbered = name.parse().ok().and_then(|number: usize| NUMBERED_THEMES.get(number));
                self.settings.theme = Some(numbered.map_or(name, |name| name).to_owned());
            }
            "COLOR" | "COLOUR" => {
                let what = ViewerColour::named(self.take(|_| true)?.text)?;
                let colour = self.colour()?;
                self.settings.colours.insert(what, colour);
            }
            "LABELSIZE" => {
                self.take(|word| word.text == "14")?;
                self.take(|word| word.text == "FIXED")?;
            }
            _ => return None,
        }
        Some(())
    }

    fn leave_out(&mut self) {
        const MAX_NAMED: usize = 12;
        let words = self.taken.iter().take(2).filter(|word| word.number().is_none()).map(|word| word.text);
        let name: String = words.collect::<Vec<_>>().join(" ").chars().take(30).collect();
        let left_out = &mut self.settings.left_out;
        if left_out.len() < MAX_NAMED && !left_out.contains(&name) {
            left_out.push(name);
        }
    }

    fn take(&mut self, is_wanted: impl FnOnce(&Word<'a>) -> bool) -> Option<Word<'a>> {
        let word = self.words.next_if(is_wanted)?;
        self.taken.push(word);
        Some(word)
    }

    fn number(&mut self) -> Option<f64> {
        self.take(|word| word.number().is_some())?.number()
    }

    fn is_off(&mut self) -> bool {
        self.take(|word| word.text == "OFF").is_some()
    }

    /// Three numbers, six hexadecimal digits after a `#`, or a name.
    fn colour(&mut self) -> Option<[u8; 3]> {
        let first = self.take(|word| !word.is_keyword())?.text;
        if let Some(digits) = first.strip_prefix('#').filter(|digits| digits.len() == 6) {
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            return Some([red, green, blue]);
        }
        match first.parse() {
            Ok(red) => Some([red, self.number()? as u8, self.number()? as u8]),
            Err(_) => NAMED_COLOURS
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(first))
                .map(|&(_, colour)| colour),
        }
    }
}
