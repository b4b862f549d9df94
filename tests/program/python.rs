//! `lifelens script` with Python.

use super::Home;

impl Home {
    /// Returns the exit status, the output and the messages.
    fn python(&self, text: &str, arguments: &str) -> (i32, String, String) {
        self.write("a.py", &format!("import golly as g\n{text}\n"));
        let output = self.run(&format!("script a.py {arguments}"));
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // On Windows, Python's `print` ends its lines as that system does.
        (output.status.code().unwrap(), out.replace("\r\n", "\n"), messages)
    }

    fn python_prints(&self, text: &str, arguments: &str) -> String {
        let (status, out, messages) = self.python(text, &format!("--trust {arguments}"));
        assert_eq!(status, 0, "{text}: {messages}");
        out
    }
}

#[test]
fn python_needs_trust_and_a_python() {
    let home = Home::new();
    let (status, _, messages) = home.python("open('proof', 'w')", "");
    assert!(status == 1 && messages.contains("--trust"), "{messages}");
    let (status, _, messages) = home.script("g.open('../a.py')", "");
    assert!(status == 1 && messages.contains("--trust"), "{messages}");
    assert!(!home.path("proof").exists());
    let output =
        home.command("script a.py --trust").env("LIFELENS_PYTHON", "no-such-python").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs Python 3"));
}

#[test]
#[ignore = "needs Python"]
fn python_gets_the_values_that_golly_gives_it() {
    let script = r#"
import lifelens
g.putcells(g.parse("bo$2bo$3o!"), 0, 0, 1, 0, 0, 1, "or")
g.run(4)
print(g.getrect(), g.getpop(), g.getgen(), g.getpos(), g.getstring("Which?"), lifelens.identify()["name"])
g.select(g.getrect()); g.copy(); g.autoupdate(0); g.setoption("showgrid", True)
print(g.getclip(), g.getcells([]), g.getoption("showgrid"))
g.setrule("LifeHistory"); g.new(""); g.setcell(1, 2, 3); g.setcell(2, 2, True)
print(g.getcells(g.getrect()), g.getcell(1, 2), g.getcell(-40, 0))
g.setcell(-40, 0, 2)
print(g.getcell(-40, 0))
for call in (lambda: g.setcell(0, 0, 7), lambda: g.setrule("B9/S"), lambda: g.setcell(0.5, 0, 1)):
    try:
        call()
    except (RuntimeError, TypeError):
        print("refused")
try:
    g.exit()
finally:
    g.setcell(9, 9, 1)
    print(g.getpop())
"#;
    let wanted = "[1, 1, 3, 3] 5 4 ['0', '0'] é glider\n[3, 3, 1, 0, 2, 1, 0, 2, 1, 2, 2, 2] [] 1\n\
                  [1, 2, 3, 2, 2, 1, 0] 3 0\n2\nrefused\nrefused\nrefused\n4\n";
    assert_eq!(Home::new().python_prints(script, "--answer é"), wanted);
}

#[test]
#[ignore = "needs Python"]
fn python_s_single_cells_are_those_of_a_plain_model() {
    let script = r#"
import random
random.seed(1)
g.setrule("WireWorld:T50,40")
models = [{}, {}]
g.addlayer()
for turn in range(120000):
    model = models[g.getlayer()] if turn % 5000 == 0 else model
    cell = random.randrange(-25, 25), random.randrange(-20, 20)
    if turn % 5000 == 4999:
        g.setlayer(1 - g.getlayer())
    elif turn % 3:
        model[cell] = random.randrange(4)
        g.setcell(*cell, model[cell])
    else:
        assert g.getcell(*cell) == model.get(cell, 0)
print(int(g.getpop()) == sum(map(bool, models[g.getlayer()].values())))
"#;
    assert_eq!(Home::new().python_prints(script, ""), "True\n");
}

#[test]
#[ignore = "needs Python"]
fn calls_that_python_does_not_wait_for_keep_their_order() {
    let script = r#"
import random
random.seed(1)
model = set()
for turn in range(20000):
    x, y, deed = random.randrange(-3, 3), random.randrange(-3, 3), random.randrange(10)
    if deed == 0:
        g.new("")
        model.clear()
    elif deed < 7:
        g.putcells([0, 0, 2, -1], x, y)
        model |= {(x, y), (x + 2, y - 1)}
    elif deed == 7:
        g.setcell(x, y, 0)
        model.discard((x, y))
    else:
        assert g.getcell(x, y) == ((x, y) in model)
g.new("")
g.putcells([2**40, 1])
print(g.getrect())
g.setrule("B3/S23:T8")
try:
    g.putcells([9, 9])
except RuntimeError:
    print("refused")
"#;
    assert_eq!(Home::new().python_prints(script, ""), "[1099511627776, 1, 1, 1]\nrefused\n");
}

#[test]
#[ignore = "needs Python"]
fn a_fault_in_python_names_its_line_and_writes_nothing() {
    let home = Home::new();
    for (text, cause) in [
        ("g.setcell(0, 0, 1)\n1 / 0", "a.py:3: ZeroDivisionError"),
        ("from glife import *\npattern(3)", "a.py:3: TypeError"),
        ("g.exit('no cells')", "no cells"),
        ("print 'hello'", "a.py:2: this script is written for Python 2"),
        ("for i in xrange(3): pass", "Python 2"),
        ("import os\nos._exit(3)", "Python ended before the script did"),
        ("import sys\nsys.exit(4)", "exited with 4"),
    ] {
        let (status, _, messages) = home.python(text, "--trust -o out.rle");
        assert!(status == 1 && messages.contains(cause), "{text}: {messages}");
        assert!(!home.path("out.rle").exists());
    }
}

#[test]
#[ignore = "needs Python"]
fn python_and_lua_open_each_other_and_glife_builds_a_gun() {
    let home = Home::new();
    home.write("b.lua", "golly().open('c.py')");
    home.write("c.py", "from glife.gun256 import *\ngun256.put()");
    let script = "import lifelens\ng.open('b.lua')\nfound = lifelens.identify()\nprint(found['kind'], found['period'])";
    assert_eq!(home.python_prints(script, ""), "gun 256\n");
}

#[test]
#[ignore = "needs Python"]
fn the_trees_that_glife_makes_step_as_their_tables_do() {
    let home = Home::new();
    let table = |neighbourhood: &str, symmetry: &str, rows: &str| {
        format!(
            "n_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\nvar a={{1,2}}\nvar b={{0,1,2}}\n{rows}\n"
        )
    };
    home.write(
        "M.table",
        &table("Moore", "rotate4reflect", "0,a,a,0,0,0,0,0,0,a\n1,b,2,0,0,0,0,0,0,0\n2,0,0,0,0,0,0,0,0,1"),
    );
    home.write("V.table", &table("vonNeumann", "permute", "0,a,0,0,0,a\n1,1,2,b,0,0\n2,2,0,0,0,1"));
    home.write(
        "H.table",
        &table("hexagonal", "rotate3", "0,a,1,0,0,0,0,a\n1,b,0,0,2,0,0,2\n2,0,0,0,0,0,0,0"),
    );
    home.write("L.table", &table("oneDimensional", "none", "0,a,0,a\n1,b,2,0\n2,1,b,1"));
    let script = r#"
import random, shutil
from glife.ReadRuleTable import *
from glife.WriteRuleTable import *
from glife.EmulateHexagonal import *
from glife.EmulateOneDimensional import *
random.seed(2)
soup = [n for x in range(21) for y in range(21) for n in (x, y, random.choice([0, 0, 0, 1, 2]))]
def future(rule):
    g.setrule(rule)
    return g.evolve(soup, 5)
for name, convert in zip("MVHL", [ConvertRuleTableTransitionsToRuleTree] * 2 + [EmulateHexagonal, EmulateOneDimensional]):
    states, neighbourhood, transitions = ReadRuleTable(name + ".table")
    WriteRuleTable(neighbourhood, states, transitions, name + "Written.table")
    tree = convert(neighbourhood, states, transitions, name + "Tree.table")
    print(future(name) == future(tree) == future(name + "Written") != g.evolve(soup, 0))
"#;
    assert_eq!(home.python_prints(script, ""), "True\n".repeat(4));
}
