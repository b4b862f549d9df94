//! Drives the real window with xdotool, and looks at it with xwd.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::Home;

/// Lets one test at a time have a window, since there is one pointer and one keyboard.
static DESKTOP: Mutex<()> = Mutex::new(());
pub const BUS_VARIABLE: &str = "DBUS_SESSION_BUS_ADDRESS";
const PROJECTOR_TITLE: &str = "Projector - lifelens";
const WAIT_LIMIT: Duration = Duration::from_secs(120);

/// The program with its window open and focused. It holds the desktop, and dropping it kills the program.
pub struct Window<'a> {
    home: &'a Home,
    process: Child,
    id: String,
    _desktop: MutexGuard<'static, ()>,
}

impl<'a> Window<'a> {
    pub fn open(home: &'a Home, arguments: &str, scale: f32) -> Self {
        let mut command = home.command(arguments);
        command.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        Self::of_command(home, command)
    }

    pub fn of_command(home: &'a Home, mut command: Command) -> Self {
        assert!(std::env::var_os("DISPLAY").is_some(), "there is no X display; tests/run makes one");
        let desktop = DESKTOP.lock().unwrap_or_else(PoisonError::into_inner);
        command.env("LIFELENS_LOG", "lifelens=info");
        // Without the desktop's own dialogs, the window asks for paths in the same way everywhere.
        drop(std::os::unix::fs::symlink("/bin/false", home.path("zenity")));
        let path = format!("{}:{}", home.path("").display(), std::env::var("PATH").unwrap());
        command.env("PATH", path);
        // The program never reaches the user's own bus, only one that a test has started.
        if !command.get_envs().any(|(name, value)| name == BUS_VARIABLE && value.is_some()) {
            command.env(BUS_VARIABLE, "disabled:");
        }
        let process = command.stderr(File::create(home.path("log")).unwrap()).spawn().unwrap();
        let mut window = Self { home, process, id: String::new(), _desktop: desktop };
        window.wait_for("the first frame", |window| window.log().contains("first frame"));
        window.wait_for("the window", |window| window.find(|title| title != PROJECTOR_TITLE).is_some());
        window.id = window.find(|title| title != PROJECTOR_TITLE).unwrap();
        window.bring_forward();
        window
    }

    /// The id of a visible window of the program's whose title is wanted.
    fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        // xdotool fails if it finds nothing, or if a window has just closed.
        let search = format!("search --onlyvisible --all --pid {} --name lifelens", self.process.id());
        let has_title =
            |id: &&str| try_xdotool(&format!("getwindowname {id}")).is_ok_and(|title| is_wanted(&title));
        try_xdotool(&search).ok()?.lines().find(has_title).map(str::to_owned)
    }

    pub fn has_projector(&self) -> bool {
        self.find(|title| title == PROJECTOR_TITLE).is_some()
    }

    /// Raises and focuses the projector's window, and has all methods work on that one while `work` runs.
    pub fn in_projector<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.wait_for("the projector", |window| window.has_projector());
        let projector = self.find(|title| title == PROJECTOR_TITLE).unwrap();
        let first = std::mem::replace(&mut self.id, projector);
        self.bring_forward();
        let outcome = work(self);
        self.id = first;
        self.bring_forward();
        outcome
    }

    fn bring_forward(&self) {
        xdotool(&format!("windowraise {0} windowfocus --sync {0}", self.id));
    }

    pub fn log(&self) -> String {
        self.home.read("log")
    }

    pub fn wait_for(&mut self, what: &str, mut has_come: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !has_come(self) {
            assert!(
                self.process.try_wait().unwrap().is_none(),
                "the program ended before {what}: {}",
                self.log()
            );
            assert!(start.elapsed() < WAIT_LIMIT, "{what} never came: {}", self.log());
            sleep(Duration::from_millis(50));
        }
    }

    /// xdotool's commands, in which `to X Y` moves the pointer within the window.
    pub fn act(&self, script: &str) {
        xdotool(&script.replace("to ", &format!("mousemove --window {} ", self.id)));
    }

    pub fn wait_for_title(&mut self, title: &str) {
        self.wait_for(title, |window| xdotool(&format!("getwindowname {}", window.id)) == title);
    }

    /// Presses Ctrl+S, and returns the text of the open file. That is removed first, so nothing is asked.
    pub fn save(&mut self, name: &str) -> String {
        fs::remove_file(self.home.path(name)).unwrap();
        self.act("key ctrl+s");
        self.wait_for("the saved file", |window| window.home.path(name).exists());
        self.home.read(name)
    }

    /// Waits until no thread has run for a while, which is when all input has been dealt with.
    pub fn wait_until_idle(&mut self) {
        self.wait_for("idleness", |window| {
            let before = window.processor_ticks();
            sleep(Duration::from_millis(700));
            window.processor_ticks() == before
        });
    }

    fn processor_ticks(&self) -> u64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        // The program's name ends with a bracket. User and system time are the 12th and 13th fields after it.
        let (_, fields) = stat.rsplit_once(") ").unwrap();
        let times = fields.split(' ').skip(11).take(2);
        times.map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Also leaves the picture in `target/screenshots`.
    pub fn screenshot(&self, name: &str) -> RgbImage {
        let dump = Command::new("xwd").args(["-silent", "-id", &self.id]).output().unwrap().stdout;
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap());
        let header_bytes = field(0);
        let width = field(4);
        let height = field(5);
        let pixel_bytes = field(11) / 8;
        let row_bytes = field(12);
        let colour_map_bytes = 12 * field(19);
        let pixels = &dump[(header_bytes + colour_map_bytes) as usize..];
        let picture = RgbImage::from_fn(width, height, |x, y| {
            let pixel = &pixels[(y * row_bytes + x * pixel_bytes) as usize..];
            image::Rgb([pixel[2], pixel[1], pixel[0]])
        });
        fs::create_dir_all("target/screenshots").unwrap();
        picture.save(format!("target/screenshots/{name}.png")).unwrap();
        picture
    }

    pub fn resize(&self, width: u32, height: u32) {
        xdotool(&format!("windowsize --sync {} {width} {height}", self.id));
    }

    pub fn destroy(&self) {
        xdotool(&format!("windowclose {}", self.id));
    }

    pub fn quit(self) {
        self.act("key ctrl+q");
        self.wait_for_exit();
    }

    pub fn wait_for_exit(mut self) {
        let mut status = None;
        self.wait_for("the exit", |window| {
            sleep(Duration::from_millis(200));
            status = window.process.try_wait().unwrap();
            status.is_some()
        });
        assert!(status.unwrap().success(), "{}", self.log());
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

fn xdotool(script: &str) -> String {
    try_xdotool(script).unwrap_or_else(|error| panic!("xdotool {script}: {error}"))
}

fn try_xdotool(script: &str) -> Result<String, String> {
    let output = Command::new("xdotool").args(script.split_whitespace()).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
