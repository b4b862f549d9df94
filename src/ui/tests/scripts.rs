//! Scripts in the window.

use std::time::{Duration, Instant};

use super::*;
use crate::script::Source;
use crate::workspace::ScriptCommand;

/// A user, and the home folder that holds the data of scripts.
fn user() -> (User, tempfile::TempDir) {
    let home = tempfile::tempdir().unwrap();
    (User::beside(Driver::at_home(home.path()), 1.0), home)
}

impl User {
    fn start(&mut self, text: &str) {
        let source = Source::Text("a.lua".to_owned(), format!("local g = golly()\n{text}"));
        self.0.state_mut().driver.workspace.execute(Command::Script(ScriptCommand::Run(source)));
    }

    fn until(&mut self, what: &str, has_come: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !has_come(self) {
            assert!(Instant::now() < deadline, "{what} never came");
            self.work();
        }
        self.wait();
    }

    fn work(&mut self) {
        let rig = self.0.state_mut();
        rig.driver.workspace.tick(Instant::now());
        rig.driver.workspace.count();
        let events = rig.driver.workspace.take_events();
        rig.interface.set_status(rig.driver.workspace.status());
        for event in events {
            rig.interface.handle_event(event);
        }
        self.0.step();
    }

    fn until_shown(&mut self, label: &str) {
        self.until(label, |user| user.0.query_all_by_label_contains(label).next().is_some());
    }

    fn until_ended(&mut self) {
        self.work();
        self.until("the end", |user| !user.0.state().driver.workspace.runs_script());
    }

    fn run(&mut self, text: &str) {
        self.start(text);
        self.until_ended();
    }
}

#[test]
fn a_whole_run_is_one_undo_even_if_it_starts_anew_or_fails() {
    for text in [
        "g.setcell(5, 5, 1) g.update() g.run(3) g.setrule('B36/S23') g.update() g.setcell(9, 9, 1)",
        "g.new('other') g.setcell(9, 9, 1) g.update() g.run(1) g.setcell(9, 9, 1)",
        "for _ = 1, 3000 do g.run(1) g.setcell(9, 9, 1) end",
        "g.setcell(9, 9, 1) error('halfway')",
        "lifelens.setlook('ink') g.update() g.sleep(50) g.setcell(9, 9, 1) g.setcolors { 1, 255, 0, 0 }",
        "g.new('other') lifelens.setlook('ink') g.setcell(9, 9, 1)",
    ] {
        let (mut user, _home) = user();
        user.drag(&[(0, 0), (2, 0)]);
        user.write(".");
        let state = |user: &mut User| {
            (user.cells(), user.status().generation, user.status().rule, user.view().look.clone())
        };
        let before = state(&mut user);
        user.run(text);
        let after = state(&mut user);
        assert!(after.0.contains(&(9, 9)), "{text}");
        user.press(Modifiers::COMMAND, Key::Z);
        assert!(state(&mut user) == before, "{text}");
        user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert!(state(&mut user) == after, "{text}");
    }
}

#[test]
fn the_picture_is_live_and_escape_stops_any_endless_loop() {
    for endless in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "g.check(false) while true do g.getpop() end",
        "while true do g.getcell(0, 0) end",
        "g.sleep(1e9)",
    ] {
        let (mut user, _home) = user();
        user.start(&format!("g.setcell(1, 1, 1) g.update() {endless}"));
        user.until("the cell", |user| user.cells() == [(1, 1)]);
        user.drag(&[(5, 5)]);
        user.press(Modifiers::NONE, Key::Escape);
        user.until_shown("Stopped.");
        user.drag(&[(3, 3)]);
        assert_eq!(user.cells(), [(1, 1), (3, 3)], "{endless}");
    }
}

#[test]
fn prompts_clicks_and_keys_reach_the_script_and_layers_are_tabs() {
    let (mut user, _home) = user();
    user.start(
        "local name = g.getstring('Its name?', 'old')
        local function next(kind)
            local event = g.getevent()
            g.show('Give a ' .. kind)
            while not event:find('^' .. kind) do event = g.getevent() end
            return event
        end
        local x, y = next('click'):match('(%-?%d+) (%-?%d+)')
        local key = next('key')
        g.addlayer() g.setname(name .. ' ' .. key) g.setcell(x, y, 1) g.select { 1, 2, 3, 4 }",
    );
    user.until_shown("Its name?");
    user.write("new");
    user.press(Modifiers::NONE, Key::Enter);
    user.until_shown("Give a click");
    user.drag(&[(-4, 7)]);
    user.until_shown("Give a key");
    user.write("r");
    user.until_ended();
    let status = user.interface().status().clone();
    assert_eq!((status.tabs.len(), status.active().tab.title.as_deref()), (2, Some("new key r none")));
    assert_eq!(
        (user.cells(), user.view().selection.clone()),
        (vec![(-4, 7)], Some(Rect::new(1, 2, 3, 4).into()))
    );
}

#[test]
fn an_opened_script_waits_for_a_yes_and_so_does_a_file_outside_its_folders() {
    let (mut user, home) = user();
    let script = home.path().join("a.lua");
    let target = home.path().join("made");
    std::fs::write(&script, "golly().setcell(0, 0, 1)\nio.open('made', 'w'):close()").unwrap();
    let open = |user: &mut User| {
        user.interface().chose(files::Purpose::Open, script.clone());
        user.wait();
    };
    open(&mut user);
    user.press(Modifiers::NONE, Key::Enter);
    user.until_ended();
    assert_eq!(user.cells(), []);
    for (answer, is_made) in [("Refuse", false), ("Trust it", true)] {
        open(&mut user);
        user.0.get_all_by_label("Run").last().unwrap().click();
        user.until_shown("Trust this script?");
        user.click(answer);
        user.until_ended();
        assert_eq!(target.exists(), is_made);
        assert_eq!(user.0.query_by_label_contains("a.lua:2: the script may not create").is_none(), is_made);
    }
}

#[test]
fn one_deed_can_be_allowed_without_trusting_the_script() {
    let (mut user, home) = user();
    let [first, second] = ["first", "second"].map(|name| home.path().join(name));
    for path in [&first, &second] {
        std::fs::write(path, "").unwrap();
    }
    user.start(&format!("os.remove({first:?}) pcall(os.remove, {second:?}) os.execute('echo')"));
    user.until_shown("It wants to delete");
    user.click("Allow only this");
    user.until_shown("second");
    user.click("Refuse");
    user.until_shown("It wants to run the command echo");
    assert!(user.0.query_by_label("Allow only this").is_none());
    user.click("Stop it");
    user.until_ended();
    assert_eq!((first.exists(), second.exists()), (false, true));
}

#[test]
fn a_query_shows_the_scripts_own_buttons() {
    let (mut user, _home) = user();
    user.start(
        "local first = g.query('Which way?', 'Choose.', 'Westward', 'Eastward', '')
        local second = g.query('Again?', '')
        local third = g.query('Once more?', '', 'Gladly', 'Never', 'Later')
        g.show(first .. second .. third)",
    );
    user.until_shown("Which way?");
    assert!(user.0.query_by_label("Cancel").is_none());
    user.click("Eastward");
    user.until_shown("Again?");
    user.press(Modifiers::NONE, Key::Enter);
    user.until_shown("Once more?");
    user.press(Modifiers::NONE, Key::Escape);
    user.until_shown("EastwardYesLater");
}

#[test]
fn only_a_pattern_on_the_clipboard_is_read_unasked() {
    for (text, is_asked) in [("x = 1, y = 1, rule = Unknown\no!", false), ("my passphrase", true)] {
        let (mut user, _home) = user();
        user.start("g.show('Got ' .. #g.getclipstr())");
        user.until("the request", |user| !user.0.state().for_window.is_empty());
        let answer = ScriptCommand::Answer(crate::script::Answer::Given(text.to_owned()));
        user.0.state_mut().driver.workspace.execute(Command::Script(answer));
        if is_asked {
            user.until_shown("It wants to read the text on the clipboard");
            user.click("Allow only this");
        }
        user.until_shown(&format!("Got {}", text.len()));
    }
}

#[test]
fn a_script_cannot_save_the_tab_by_handing_back_a_key() {
    let (mut user, home) = user();
    let path = home.path().join("mine.rle");
    std::fs::write(&path, "3o!").unwrap();
    user.interface().chose(files::Purpose::Open, path.clone());
    user.wait();
    user.start("g.setcell(9, 9, 1) g.doevent('key s ctrl')");
    // The key and the script's end then reach the interface together.
    std::thread::sleep(Duration::from_millis(500));
    user.until_ended();
    assert_eq!(user.cells().len(), 4);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "3o!");
}

#[test]
fn the_console_prints_values_and_recalls_its_lines() {
    let (mut user, _home) = user();
    user.press(Modifiers::COMMAND, Key::J);
    let size = user.view().camera.view.size;
    user.write("g.setcell(g.getpop(), 0, 1)");
    user.press(Modifiers::NONE, Key::Enter);
    user.until_ended();
    user.press(Modifiers::NONE, Key::ArrowUp);
    user.press(Modifiers::NONE, Key::Enter);
    user.until_ended();
    user.write("g.getrect()");
    user.press(Modifiers::NONE, Key::Enter);
    user.until_shown("{0, 0, 2, 1}");
    assert_eq!(user.view().camera.view.size, size);
}

#[test]
fn a_layer_that_a_script_deletes_can_be_reopened_with_its_drawing() {
    let (mut user, _home) = user();
    user.drag(&[(0, 0)]);
    user.run("g.addlayer() g.setlayer(0) g.dellayer()");
    assert_eq!(user.cells(), []);
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::T);
    assert_eq!(user.cells(), [(0, 0)]);
}

#[test]
#[ignore = "needs Python"]
fn python_runs_once_it_is_trusted_and_escape_stops_it_and_one_undo_takes_it_back() {
    for endless in [
        "while True: pass",
        "while True: g.getpop()",
        "while True:\n try: g.getpop()\n except: pass",
        "import atexit, time\natexit.register(time.sleep, 60)\nwhile True: g.getpop()",
    ] {
        let (mut user, _home) = user();
        let code = format!(
            "import golly as g\ng.setcell(1, 1, 1)\ng.update()\ng.setcell(2, 1, 1)\ng.update()\n{endless}"
        );
        let source = Source::Text("clipboard".to_owned(), code);
        user.0.state_mut().driver.workspace.execute(Command::Script(ScriptCommand::Run(source)));
        user.until_shown("Trust it");
        assert_eq!(user.cells(), []);
        user.click("Trust it");
        user.until("the cells", |user| user.cells() == [(1, 1), (2, 1)]);
        user.press(Modifiers::NONE, Key::Escape);
        user.until_shown("Stopped.");
        user.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(user.cells(), [], "{endless}");
    }
}
