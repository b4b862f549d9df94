//! What a script may do without trust, on every route to a file.

use std::fs;

use super::Home;

const RULE: &str = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
const RULES: &str = "config/lifelens/rules";
/// The script runs in `own`, which stands for a folder of downloads.
const FILES: [(&str, &str); 16] = [
    ("private.rle", "o!"),
    ("private.lua", "return 'private'"),
    ("own/beside.rle", "3o!"),
    ("own/Beside.rule", RULE),
    ("own/module.lua", "return 'module'"),
    ("own/look.toml", "version = 3"),
    ("own/notes.txt", "notes"),
    ("own/papers.zip", "papers"),
    ("own/.hidden.lua", "return 'hidden'"),
    ("own/.config/keys.lua", "return 'keys'"),
    ("own/below/deep.rle", "o!"),
    ("own/below/part.lua", "return 'part'"),
    ("own/below/init.lua", "return 'below'"),
    ("config/lifelens/rules/Mine.rule", RULE),
    ("config/lifelens/rules/Old.table", "n_states:2"),
    ("picked/0000.png", "frame"),
];

fn home_with_files() -> Home {
    let home = Home::new();
    for (name, text) in FILES {
        fs::create_dir_all(home.path(name).parent().unwrap()).unwrap();
        home.write(name, text);
    }
    home
}

impl Home {
    /// Each case is a script, and the start and the end of the deed that its refusal must name.
    fn assert_refuses(&self, arguments: &str, cases: &[(&str, &str, &str)]) {
        for (text, verb, object) in cases {
            let (status, _, messages) = self.script(text, arguments);
            let names_deed = messages.contains(&format!("may not {verb}"))
                && messages.replace('\\', "/").contains(&format!("{object}; add --trust"));
            assert!(status == 1 && names_deed, "{text}: {messages}");
        }
        for (name, text) in FILES {
            assert_eq!(self.read(name), text);
        }
    }
}

#[test]
fn a_script_reads_the_patterns_rules_looks_and_modules_beside_it() {
    let text = "print(io.open('beside.rle'):read('a'), #g.load('beside.rle'), #io.open('Beside.rule'):read('l'))
        print((require 'module'), (require 'below'), (require 'below.part'), dofile('module.lua'))
        print(io.open('missing.rle') == nil, (pcall(require, 'missing')))
        g.open('beside.rle') g.setrule('Beside') lifelens.setlook('look.toml')
        print(io.open(g.getdir('rules') .. 'Mine.rule'):read('l'), table.unpack(g.getfiles(g.getdir('rules'))))";
    let (status, out, messages) = home_with_files().script(text, "");
    assert_eq!(status, 0);
    assert_eq!(messages, "");
    assert_eq!(
        out,
        "3o!\t6\t10\nmodule\tbelow\tpart\tmodule\ntrue\tfalse\n@RULE Mine\tMine.rule\tOld.table\n"
    );
}

#[test]
fn a_script_reads_nothing_else_until_it_is_trusted() {
    let home = home_with_files();
    home.assert_refuses(
        "",
        &[
            ("io.open('notes.txt')", "read", "own/notes.txt"),
            ("io.open('no-such-notes.txt')", "read", "own/no-such-notes.txt"),
            ("io.open('papers.zip', 'rb')", "read", "own/papers.zip"),
            ("io.open('.hidden.lua')", "read", "own/.hidden.lua"),
            ("io.open('below/part.lua')", "read", "own/below/part.lua"),
            ("io.lines('below/deep.rle')", "read", "own/below/deep.rle"),
            ("io.input('below/../notes.txt')", "read", "own/notes.txt"),
            ("g.open('../private.rle')", "read", "/private.rle"),
            ("g.open('../private.lua')", "read", "/private.lua"),
            ("g.load('../private.rle')", "read", "/private.rle"),
            ("dofile('../private.lua')", "read", "/private.lua"),
            ("loadfile('notes.txt')", "read", "own/notes.txt"),
            ("package.path = '.config/?.lua' require 'keys'", "read", "own/.config/keys.lua"),
            ("package.path = '../?.lua' require 'private'", "read", "/private.lua"),
            ("assert(package.searchpath('notes', '?.txt'))", "read", "own/notes.txt"),
            ("lifelens.setlook('../look.toml')", "read", "/look.toml"),
            ("g.getfiles('below')", "list the files in", "own/below"),
            ("g.setdir('rules', 'below')", "list the files in", "own/below"),
            ("os.getenv('HOME')", "read the environment variable", "HOME"),
        ],
    );
    let text =
        "print(io.open('notes.txt'):read('a'), os.getenv('XDG_DATA_HOME') ~= nil, #g.getfiles('below'))";
    assert_eq!(home.printed(text, "--trust"), "notes\ttrue\t3\n");
}

#[test]
fn a_listing_names_only_what_the_script_may_read_and_the_user_is_told() {
    let home = home_with_files();
    let (status, out, messages) = home.script("print(table.unpack(g.getfiles('.')))", "");
    assert_eq!(status, 0);
    assert_eq!(out, "Beside.rule\ta.lua\tbeside.rle\tmodule.lua\n");
    assert!(messages.contains("may not list all files in") && messages.contains("--trust"), "{messages}");
    assert_eq!(home.printed("print(#g.getfiles('.'))", "--trust"), "10\n");
}

#[test]
fn a_script_changes_no_file_and_runs_no_program_until_it_is_trusted() {
    let home = home_with_files();
    home.assert_refuses(
        "",
        &[
            ("io.open(g.getdir('data') .. '../../../private.rle', 'w')", "overwrite", "/private.rle"),
            ("io.open('beside.rle', 'r+')", "overwrite", "own/beside.rle"),
            ("io.output('beside.rle')", "overwrite", "own/beside.rle"),
            ("g.save('beside.rle', 'rle')", "overwrite", "own/beside.rle"),
            ("g.store({}, 'new.rle')", "create", "own/new.rle"),
            ("lifelens.export('new.rle')", "create", "own/new.rle"),
            ("lifelens.render('new.png')", "create", "own/new.png"),
            ("io.open(g.savedialog('', '', '', 'notes.txt'), 'w')", "overwrite", "own/notes.txt"),
            ("os.remove('beside.rle')", "delete", "own/beside.rle"),
            ("os.remove(g.getdir('data'))", "delete", "script-data"),
            ("os.rename('notes.txt', g.getdir('temp') .. 'mine')", "move", "/mine"),
            ("os.rename(os.tmpname(), 'notes.txt')", "move", "notes.txt, which replaces the file there"),
            ("os.execute('echo')", "run the command", "echo"),
            ("io.popen('echo')", "run the command", "echo"),
            ("load(string.dump(function() end))", "load", "bytecode"),
            ("package.loadlib('notes.txt', '*')", "load", "native code"),
            ("debug.getregistry()", "use", "debug.getregistry"),
            (
                "lifelens.set('kernel.file', 'a.cl') lifelens.render(os.tmpname() .. '.png')",
                "run the kernel",
                "a program",
            ),
        ],
    );
    let text = "for _, folder in ipairs { g.getdir('data'), g.getdir('temp') } do
            g.store({ 0, 0 }, folder .. 'a.rle') g.store({ 0, 0 }, folder .. 'a.rle')
            assert(os.rename(folder .. 'a.rle', folder .. 'b.rle')) assert(os.remove(folder .. 'b.rle'))
        end";
    home.printed(text, "");
}

#[test]
fn a_script_adds_new_rules_and_leaves_the_users_alone() {
    let home = home_with_files();
    home.assert_refuses(
        "",
        &[
            ("io.open(g.getdir('rules') .. 'Mine.rule', 'w')", "overwrite", "Mine.rule"),
            ("io.open(g.getdir('rules') .. 'Mine.rule', 'a')", "overwrite", "Mine.rule"),
            ("g.store({}, g.getdir('rules') .. 'Mine.rule')", "overwrite", "Mine.rule"),
            ("os.remove(g.getdir('rules') .. 'Mine.rule')", "delete", "Mine.rule"),
            ("os.rename(os.tmpname(), g.getdir('rules') .. 'Mine.rule')", "move", "replaces the file there"),
            ("os.rename(g.getdir('rules'), g.getdir('temp') .. 'gone')", "move", "/gone"),
            ("io.open(g.getdir('rules') .. 'old.rule', 'w')", "create", "takes the place of the rule old"),
            ("io.open(g.getdir('rules') .. 'WireWorld.rule', 'w')", "create", "the rule WireWorld"),
            ("io.open(g.getdir('rules') .. 'HighLife.rule', 'w')", "create", "the rule HighLife"),
            ("io.open(g.getdir('rules') .. 'notes.txt', 'w')", "create", "rules/notes.txt"),
        ],
    );
    let text = "for _, name in ipairs { 'New', 'New', 'Draft' } do
            io.open(g.getdir('rules') .. name .. '.rule', 'w'):write(name):close()
        end
        assert(os.remove(g.getdir('rules') .. 'Draft.rule'))";
    home.printed(text, "");
    assert_eq!(home.read(&format!("{RULES}/New.rule")), "New");
    assert_eq!(fs::read_dir(home.path(RULES)).unwrap().count(), 3);
}

#[test]
fn a_zip_that_a_script_opens_installs_no_rule() {
    use std::io::Write as _;
    let home = home_with_files();
    let mut zip = zip::ZipWriter::new(fs::File::create(home.path("bundle.zip")).unwrap());
    for (name, text) in
        [("Mine.rule", &*RULE.replace(":3", ":9")), ("a.rle", "x = 1, y = 1, rule = Mine\nH!")]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(home.printed("g.open(g.opendialog()) print(g.numstates())", "--answer bundle.zip"), "9\n");
    assert_eq!(home.read(&format!("{RULES}/Mine.rule")), RULE);
}

#[test]
fn a_dialog_gives_only_the_use_that_it_is_for() {
    let home = home_with_files();
    assert_eq!(home.printed("print(io.open(g.opendialog()):read('a'))", "--answer own/notes.txt"), "notes\n");
    home.assert_refuses(
        "--answer own/notes.txt",
        &[
            ("os.remove(g.opendialog())", "delete", "own/notes.txt"),
            ("io.open(g.opendialog(), 'w')", "overwrite", "own/notes.txt"),
            ("io.open(g.opendialog('', '', '', '', false), 'w')", "overwrite", "own/notes.txt"),
        ],
    );
    home.assert_refuses("--answer picked", &[("io.open(g.savedialog() .. '/0000.png')", "read", "0000.png")]);
    home.assert_refuses(
        "--answer picked",
        &[
            ("io.open(g.opendialog('', 'dir') .. '0000.png')", "read", "picked/0000.png"),
            ("os.remove(g.opendialog('', 'dir') .. '0000.png')", "delete", "picked/0000.png"),
            ("lifelens.render(g.opendialog('', 'dir') .. '0000.png')", "overwrite", "picked/0000.png"),
            (
                "lifelens.render(g.opendialog('', 'dir') .. '%04d.png')",
                "overwrite",
                "other frames that are there",
            ),
            ("io.open(g.opendialog('', 'dir') .. '.profile', 'w')", "create", "picked/.profile"),
        ],
    );
    let text = "local folder = g.opendialog('', 'dir')
        g.store({ 0, 0 }, folder .. 'new.rle')
        print(#g.load(folder .. 'new.rle'), table.unpack(g.getfiles(folder)))
        io.open(g.savedialog(), 'w'):write('replaced'):close()
        io.open(g.opendialog('', '', '', '', false), 'w'):write('made'):close()";
    let printed = home.printed(text, "--answer picked --answer own/notes.txt --answer made.txt");
    assert_eq!(printed, "2\t0000.png\tnew.rle\n");
    assert_eq!([home.read("own/notes.txt"), home.read("made.txt")], ["replaced", "made"]);
}

#[cfg(unix)]
#[test]
fn a_link_takes_a_script_no_further_and_the_refusal_names_its_target() {
    let home = home_with_files();
    fs::create_dir_all(home.path("data/lifelens/script-data")).unwrap();
    home.write("data/lifelens/script-data/kept", "");
    for (link, target) in [
        ("own/link.rle", "own/notes.txt"),
        ("own/up", ""),
        ("own/to-data", "data/lifelens/script-data/kept"),
        ("data/lifelens/script-data/out", "private.rle"),
        ("data/lifelens/script-data/0001.png", "private.rle"),
        ("config/lifelens/rules/Dangling.rule", "not-there"),
    ] {
        std::os::unix::fs::symlink(home.path(target), home.path(link)).unwrap();
    }
    home.assert_refuses(
        "",
        &[
            ("io.open('link.rle')", "read", "own/notes.txt"),
            ("require 'up.private'", "read", "/private.lua"),
            ("os.remove('to-data')", "delete", "own/to-data"),
            ("io.open(g.getdir('data') .. 'out', 'w')", "overwrite", "/private.rle"),
            ("lifelens.render(g.getdir('data') .. '%04d.png')", "overwrite", "other frames that are there"),
            ("io.open(g.getdir('rules') .. 'Dangling.rule', 'w')", "create", "Dangling.rule"),
        ],
    );
    assert!(!home.path("not-there").exists());
}

#[test]
fn a_colour_table_is_read_only_with_leave_however_it_is_named() {
    let look = r"lifelens.setlook([[version = 3
        stage = [{ kind = 'lut', file = '../private.rle' }] ]])";
    home_with_files().assert_refuses(
        "",
        &[
            (look, "read", "private.rle"),
            ("lifelens.set('lut.file', '../private.rle')", "read", "private.rle"),
            ("lifelens.set(' lut.1.file ', '../private.rle')", "read", "private.rle"),
        ],
    );
}

#[test]
fn a_script_reads_and_writes_in_a_folder_with_accents_and_other_alphabets() {
    let home = Home::new();
    fs::create_dir(home.path("José-Жизнь")).unwrap();
    home.write(
        "José-Жизнь/é.lua",
        "io.open('ü.txt', 'w'):write('ü'):close() print(io.open('ü.txt'):read('a'))",
    );
    assert_eq!(home.output("script José-Жизнь/é.lua --trust").trim(), "ü");
    assert_eq!(home.read("José-Жизнь/ü.txt"), "ü");
}
