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
        command.env("PATH", path).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        let process = command.stderr(File::create(home.path("log")).unwrap()).spawn().unwrap();
        let mut window = Self { home, process, id: String::new(), _desktop: desktop };
        window.wait_for("the first frame", |window| window.log().contains("first frame"));
        window.id = xdotool(&format!(
            "search --sync --onlyvisible --all --pid {} --name lifelens",
            window.process.id()
        ));
        xdotool(&format!("windowfocus --sync {}", window.id));
        window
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
    let output = Command::new("xdotool").args(script.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "xdotool {script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
