//! `lifelens script`.

use std::fs;
use std::process::Command;

use super::Home;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

impl Home {
    /// Runs this text from a folder of its own. Returns the exit status, the output and the messages.
    pub(super) fn script(&self, text: &str, arguments: &str) -> (i32, String, String) {
        fs::create_dir_all(self.path("own")).unwrap();
        self.write("own/a.lua", &format!("local g = golly()\n{text}"));
        let output = self.run(&format!("script own/a.lua {arguments}"));
        let out = String::from_utf8(output.stdout).unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        (output.status.code().unwrap(), out, messages)
    }

    pub(super) fn printed(&self, text: &str, arguments: &str) -> String {
        let (status, out, messages) = self.script(text, arguments);
        assert_eq!(status, 0, "{text}: {messages}");
        out
    }

    fn assert_prints_as_golly(&self, name: &str, flags: &str) {
        let fixture = format!("{ROOT}/tests/fixtures/scripts/{name}");
        fs::copy(format!("{fixture}.lua"), self.path("main.lua")).unwrap();
        let ours = self.output(&format!("script main.lua {flags}"));
        let golly = fs::read_to_string(format!("{fixture}.txt")).unwrap();
        for (number, (ours, golly)) in (1..).zip(ours.lines().zip(golly.lines())) {
            assert_eq!(ours, golly, "line {number} with {flags}");
        }
        assert_eq!(ours.lines().count(), golly.lines().count());
    }
}

#[test]
fn seeded_calls_give_what_they_gave_in_golly() {
    Home::new().assert_prints_as_golly("calls", "");
    Home::new().assert_prints_as_golly("calls", "--engine cpu");
}

#[test]
fn what_golly_5_added_gives_what_it_gave_there() {
    Home::new().assert_prints_as_golly("golly-5", "");
}

#[test]
fn a_query_gives_the_label_of_the_answer_or_else_the_first() {
    let home = Home::new();
    let text = "print(g.query('Go on?', 'Why'), g.query('Which?', '', 'Left', 'Right', ''), g.query('And?', '', 'Up'))";
    assert_eq!(home.printed(text, "--answer cancel --answer Right"), "Cancel\tRight\tUp\n");
    let (status, _, messages) = home.script(text, "--answer No --answer Cancel");
    assert!(status == 1 && messages.contains("one of Left, Right, and not 'Cancel'"), "{messages}");
}

#[test]
fn a_rule_is_found_in_the_folder_that_setdir_names_and_can_be_opened() {
    let text = "local file = io.open(g.getdir('temp') .. 'Still.rule', 'w')
        file:write('@RULE Still\\n@TABLE\\nn_states:5\\nneighborhood:Moore\\nsymmetries:none\\n'):close()
        print((pcall(g.setrule, 'Still'))) g.setdir('rules', g.getdir('temp')) g.setrule('Still') print(g.numstates())
        g.setrule('Life') g.open(g.getdir('temp') .. 'Still.rule') print(g.getrule())";
    assert_eq!(Home::new().printed(text, ""), "false\n5\nStill\n");
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_kernel_that_a_script_puts_in_the_look_is_in_its_picture() {
    let home = Home::new();
    let text = "lifelens.set('kernel.file', 'halftone') lifelens.render(g.savedialog(), { width = 64, height = 48 })";
    home.printed(text, "glider --engine cpu --answer a.png");
    home.output("render glider --engine cpu --set kernel.file=halftone --size 64x48 -o b.png");
    home.output("render glider --engine opencl --size 64x48 -o plain.png");
    let [ours, wanted, plain] =
        ["a.png", "b.png", "plain.png"].map(|name| image::open(home.path(name)).unwrap());
    assert!(ours == wanted && ours != plain);
}

#[test]
#[ignore = "needs Debian's golly, for its scripts"]
fn the_scripts_that_come_with_golly_leave_its_cells() {
    let home = Home::new();
    let copied = Command::new(format!("{ROOT}/tests/golly-scripts")).arg("copy").arg(home.path("")).status();
    assert!(copied.unwrap().success());
    home.assert_prints_as_golly("supplied", "");
}

#[test]
fn single_cells_keep_their_states_among_runs_and_over_more_tiles_than_are_buffered() {
    let text = "for _, rule in ipairs { 'B3/S23', '/2/256' } do
            g.new('') g.setrule(rule)
            local known, count = {}, 0
            math.randomseed(1)
            for turn = 1, 90000 do
                local reach = turn % 2 == 0 and 30 or 40000
                local x, y, state = math.random(-reach, reach), math.random(-reach, reach), math.random(g.numstates()) - 1
                local old = known[x .. ' ' .. y] or 0
                if turn % 3 == 0 then assert(g.getcell(x, y) == old) end
                g.setcell(x, y, state)
                known[x .. ' ' .. y], count = state, count + math.min(state, 1) - math.min(old, 1)
                if turn == 500 or turn == 90000 then assert(g.getpop() == tostring(count)) end
            end
        end
        g.new('') g.setrule('B3/S23:T10,10') g.setcell(4, 4, 1) g.getcell(4, 3) g.run(1)
        print(g.getcell(4, 4), (pcall(g.getcell, 5, 4)), (pcall(g.setcell, 5, 4, 1)), g.getcell(4.0, '4'))";
    assert_eq!(Home::new().printed(text, ""), "0\tfalse\tfalse\t0\n");
}

#[test]
fn a_pattern_a_selection_and_answers_go_in_and_the_current_layer_comes_out() {
    let home = Home::new();
    let text = "g.show('hello') print(g.getstring('A?', 'one'), g.getstring('B?', 'two'))
        g.run(4) g.clear(0)";
    home.write("in.rle", "x = 9, y = 3\nbo5b2o$2bo4b2o$3o!");
    let outcome = home.script(text, "in.rle --select 7,0,2x2 --answer -1 -o out.rle");
    assert_eq!(outcome, (0, "-1\ttwo\n".to_owned(), "hello\n".to_owned()));
    let result = home.json("run out.rle -g 0");
    assert_eq!([&result["generation"], &result["population"]], [4, 5]);
}

#[test]
fn an_error_names_the_file_and_line_and_nothing_is_written() {
    let home = Home::new();
    home.write("out.rle", "old");
    for (text, words) in [
        ("g.setcell(0, 0, 1)\ng.setcell(0, 0, 2)", "a.lua:3: setcell: B3/S23 has states 0 to 1, and no 2"),
        ("g.run(1.5)", "a.lua:2: bad argument #1: expected a whole number, got 1.5"),
        ("\nx = = 1", "a.lua:3: unexpected symbol"),
        ("require('gplus').pattern('o!').put('left')", "a.lua:2: "),
        ("g.overlay('create 1 1')", "a.lua:2: overlay: "),
        ("g.sound('play', 'a.wav')", "a.lua:2: sound: "),
        (
            "g.geturl('a.rle', '')",
            "a.lua:2: geturl: this script needs to download a file, which lifelens does not offer",
        ),
        ("g.open(g.getdir('temp') .. 'more.py')", "cannot read"),
        ("require 'oplus'", "a.lua:2: oplus needs Golly's overlay"),
        ("g.exit('No good.')", "No good."),
        ("local function deep() return 1 + deep() end deep()", "stack overflow"),
        ("local text = ('x'):rep(1 << 31 - 1)", "the limit of 1024 MB"),
    ] {
        let (status, _, messages) = home.script(text, "-o out.rle");
        assert!(status == 1 && messages.contains(words), "{text}: {messages}");
        assert_eq!(home.read("out.rle"), "old");
    }
}

#[test]
fn a_script_from_any_editor_runs_alike() {
    let home = Home::new();
    let text = "print('é' .. [[\n1\n2]])\n";
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let narrow = [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), format!("#!/usr/bin/lua\n{text}")];
    for bytes in narrow.map(String::into_bytes).into_iter().chain([wide]) {
        fs::write(home.path("a.lua"), bytes).unwrap();
        assert_eq!(home.output("script a.lua"), "é1\n2\n");
    }
}

#[cfg(unix)]
#[test]
fn a_trusted_script_starts_programs_in_its_own_folder_whatever_that_is_called() {
    let home = Home::new();
    fs::create_dir(home.path("it's $(odd)")).unwrap();
    let text = "print(os.execute('echo here > note; exit 3')) print(io.popen('cat note'):read('l'))";
    home.write("it's $(odd)/a.lua", text);
    let output = home.command("script --trust -o out.rle").arg("it's $(odd)/a.lua").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "nil\texit\t3\nhere\n");
    assert!(home.path("out.rle").exists());
}

#[test]
fn a_rule_that_a_script_writes_is_found_at_once() {
    let text = "local file = io.open(g.getdir('rules') .. 'Fall.rule', 'w')
        file:write('@RULE Fall\\n@TABLE\\nn_states:2\\nneighborhood:vonNeumann\\nsymmetries:none\\n010001\\n100000\\n')
        file:close()
        g.setrule('Fall') g.setcell(0, 0, 1) g.run(7) print(table.unpack(g.getrect()))";
    assert_eq!(Home::new().printed(text, ""), "0\t7\t1\t1\n");
}

#[test]
fn our_own_table_agrees_with_the_command_line() {
    let home = Home::new();
    let text = "print(lifelens.identify().apgcode, lifelens.census(g.parse('b2o$2o$bo!')).lifespan)
        lifelens.setlook('ink') lifelens.set('cells.shape', 'dot')
        lifelens.render(g.savedialog(), { width = 64, height = 48 })
        lifelens.render(g.savedialog(), { width = 64, height = 48, loop = true, transparent = true })
        g.new('') g.putcells(lifelens.soup(20, 10, 7, 0.3))";
    assert_eq!(home.printed(text, "glider --answer a.png --answer a.apng -o a.cells"), "xq4_153\t1103\n");
    let look = "--look ink --set cells.shape=dot --size 64x48";
    home.output(&format!("render glider {look} -o b.png"));
    home.output(&format!("render glider {look} --loop --transparent -o b.apng"));
    home.output("run --soup 20x10 --seed 7 --density 0.3 -g 0 -o b.cells");
    let frames = |name: &str| {
        use image::AnimationDecoder as _;
        let file = std::io::Cursor::new(fs::read(home.path(name)).unwrap());
        let frames = image::codecs::png::PngDecoder::new(file).unwrap().apng().unwrap().into_frames();
        frames.map(|frame| frame.unwrap().into_buffer()).collect::<Vec<_>>()
    };
    assert!(image::open(home.path("a.png")).unwrap() == image::open(home.path("b.png")).unwrap());
    assert!(frames("a.apng").len() == 4 && frames("a.apng") == frames("b.apng"));
    let rows = |name: &str| home.read(name).lines().filter(|line| !line.starts_with('!')).collect::<String>();
    assert_eq!(rows("a.cells"), rows("b.cells"));
}

#[test]
fn the_examples_do_what_they_say() {
    let home = Home::new();
    let run = |name: &str, arguments: &str| {
        fs::copy(format!("{ROOT}/assets/lua/examples/{name}.lua"), home.path("a.lua")).unwrap();
        let output = home.run(&format!("script a.lua {arguments} -o out.rle"));
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{name}: {said}");
        (said, home.json("run out.rle -g 0")["population"].as_u64().unwrap())
    };
    assert_eq!(run("banner", "--answer HH").1, 2 * run("banner", "--answer H").1);
    assert_eq!(run("phases", "pulsar"), ("The period is 3.\n".to_owned(), 48 + 56 + 72));

    let (lanes, cells) = run("collisions", "");
    assert_eq!(lanes.lines().count(), 7);
    assert_eq!(cells, 70);
    assert!(lanes.contains("block") && lanes.contains("nothing"), "{lanes}");

    let lifespan =
        |seed| home.json(&format!("census --soup 16x16 --seed {seed}"))["lifespan"].as_u64().unwrap();
    let (longest, seed) = (1..=4).map(|seed| (lifespan(seed), seed)).max().unwrap();
    assert_eq!(run("soup-search", "--answer 4").0, format!("Soup {seed} lasts {longest} generations.\n"));

    fs::create_dir(home.path("sheet")).unwrap();
    run("contact-sheet", "glider --answer sheet");
    let [ember, ink] =
        ["ember", "ink"].map(|look| image::open(home.path(&format!("sheet/{look}.png"))).unwrap());
    assert!((ember.width(), ember.height()) == (480, 270) && ember != ink);
}
