//! `aircraft.toml`.

use super::*;

fn open(text: &str) -> Sample {
    Sample::open(&[("aircraft.toml", &format!("{text}\n{MASS}"))])
}

#[test]
fn formulas_follow_the_usual_precedence_and_convert_their_units() {
    for (formula, expected) in [
        ("1 + 2 * 3 ^ 2 - 8 / 4 / 2", 18.0),
        ("-2^2 + 2^-1 + 2**3**0", -1.5),
        ("1e-1 + .5 + 2.", 2.6),
        ("1 ft / 12 in + 1 slug ft2 / 1 kg m2", 2.355_817_948_331_4),
        ("sin(30 deg) + 0.1 / deg * 2 deg + 50 %", 1.2),
        ("if(60 kt > 30 m/s and not 1 > 2, 3, 4) + (0 or 5) + (2 == 2) + (2 != 2)", 5.0),
        ("clamp(7, 0, 5) + min(3, 1, 2) + max(1, 4) + abs(-2) + sign(-9)", 11.0),
        ("sqrt(9 m2) / 1 m + floor(49 / 49) + atan2(1 m, 1 m) / pi", 4.25),
    ] {
        near(open(&format!("[variables]\nx = '{formula}'")).get("x"), expected, 1e-12);
    }
}

/// A random formula of `a` and `b`, and its value.
fn random_formula(random: &mut fastrand::Rng, depth: u32, a: f64, b: f64) -> (String, f64) {
    if depth == 0 {
        let leaves = [("a", a), ("b", b), ("0", 0.0), ("1", 1.0), ("2", 2.0), ("0.3", 0.3)];
        return random.choice(leaves).map(|(text, value)| (text.to_owned(), value)).unwrap();
    }
    let [(p, x), (q, y), (r, z)] = [(); 3].map(|()| {
        let depth = random.u32(..depth);
        random_formula(random, depth, a, b)
    });
    match random.u32(..9) {
        0 => (format!("({p} + {q} - {r})"), x + y - z),
        1 => (format!("({p} * {q} * {r})"), x * y * z),
        2 => (format!("({p} * {q} + {r})"), x * y + z),
        3 => (format!("({p} / (1 + abs({q})))"), x / (1.0 + y.abs())),
        4 => (format!("(-{p})"), -x),
        5 => (format!("clamp({p}, {q}, {r})"), x.max(y).min(z)),
        6 => (format!("max(min({p}, {q}), {r})"), x.min(y).max(z)),
        7 => (format!("if(a >= b or not b, {p}, {q})"), if a >= b || b == 0.0 { x } else { y }),
        _ => (format!("cos({p})^2"), x.cos().powi(2)),
    }
}

#[test]
fn a_compiled_formula_gives_what_plain_arithmetic_gives() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20 {
        let (a, b) = (random.f64() * 4.0 - 2.0, f64::from(random.i32(-2..3)));
        let formulas: Vec<_> = (0..40).map(|_| random_formula(&mut random, 5, a, b)).collect();
        let lines: String =
            formulas.iter().enumerate().map(|(i, f)| format!("x{i} = '{}'\n", f.0)).collect();
        let sample =
            open(&format!("[parameters]\na.default = {a}\nb.default = {b}\n[variables]\n{lines}"));
        for (index, (_, expected)) in formulas.iter().enumerate() {
            near(sample.get(&format!("x{index}")), *expected, 1e-11 * expected.abs().max(1.0));
        }
    }
}

#[test]
fn tables_of_any_dimension_reproduce_a_multilinear_function() {
    let mut random = fastrand::Rng::with_seed(3);
    for dimensions in 1..=5 {
        let axes = &[[0.0, 1.0, 2.0], [-1.0, 0.5, 4.0]].repeat(3)[..dimensions];
        let truth = |table: usize, at: &[f64]| {
            at.iter().zip(table..).map(|(x, i)| x + i as f64).product::<f64>()
        };
        let mut text = String::new();
        for (i, at) in axes.iter().enumerate() {
            text += &format!("variables.x{i} = 0\naxes.a{i} = {{ input = 'x{i}', at = {at:?} }}\n");
        }
        // Seven tables on the same axes make a group of four and a group of three.
        for table in 0..7 {
            let corner = |n: usize| {
                (0..dimensions)
                    .map(move |i| axes[i][n / 3usize.pow((dimensions - 1 - i) as u32) % 3])
            };
            let values: Vec<f64> = (0..3usize.pow(dimensions as u32))
                .map(|n| truth(table, &corner(n).collect::<Vec<_>>()))
                .collect();
            let names: Vec<String> = (0..dimensions).map(|i| format!("a{i}")).collect();
            text += &format!("tables.t{table} = {{ axes = {names:?}, values = {values:?} }}\n");
        }
        let mut sample = open(&text);
        for _ in 0..30 {
            let at: Vec<f64> = axes.iter().map(|_| f64::from(random.i32(-8..20)) / 4.0).collect();
            at.iter().enumerate().for_each(|(i, &x)| _ = sample.set(&format!("x{i}"), x));
            let held: Vec<f64> =
                at.iter().zip(axes).map(|(x, axis)| x.clamp(axis[0], axis[2])).collect();
            (0..7).for_each(|table| {
                near(sample.get(&format!("t{table}")), truth(table, &held), 1e-9)
            });
        }
    }
}

#[test]
fn a_variable_reads_and_is_overridden_in_its_own_unit() {
    let mut sample =
        open("[variables]\npush = '100 lbf'\n[forces.a]\nforce = ['push', 0, 0]\nat = '0, 2, 0 m'");
    near(sample.get("push"), 100.0, 1e-12);
    let loads = sample.set("push", 1.0).loads().0;
    near(loads.force_body_n.x, 4.448_221_615, 1e-9);
    near(loads.moment_body_nm.z, -2.0 * 4.448_221_615, 1e-8);
    near(sample.set("push", f64::NAN).get("push"), 100.0, 1e-12);
}

#[test]
fn each_block_answers_a_step_as_its_equation_says() {
    let mut sample = open(
        "[variables]\nstep = 1\n[blocks]
        gain = { kind = 'gain', input = 'step', gain = '40 deg', unit = 'deg', max = 25 }
        lag = { kind = 'lag', input = 'step', time = '0.5 s' }
        washout = { kind = 'washout', input = 'step', time = '0.5 s' }
        slew = { kind = 'rate-limit', input = 'step * 90 deg', rate = '10 deg/s', fall = '20 deg/s', unit = 'deg' }
        sum = { kind = 'integrator', input = 'step * 3 m/s', unit = 'm', initial = 1 }
        pid = { kind = 'pid', input = 'step', p = 2, i = '3 Hz', d = '1 s', time = '0.5 s' }
        capped = { kind = 'pid', input = 'step', p = 0.5, i = '1 Hz', min = -1, max = 1 }
        scheduled = { kind = 'schedule', input = '2 * step', gains = [1, 3], axis = { input = 'sum', unit = 'm', at = [0, 5] } }",
    );
    sample.wait(0.5);
    let decay = (-1f64).exp();
    for (name, expected) in [
        ("gain", 25.0),
        ("lag", 1.0 - decay),
        ("washout", decay),
        ("slew", 5.0),
        ("sum", 2.5),
        ("pid", 2.0 + 1.5 + 2.0 * decay),
        ("scheduled", 4.0),
    ] {
        near(sample.get(name), expected, 1e-3);
    }
    sample.wait(4.5).set("step", -1.0).wait(0.5);
    near(sample.get("slew"), 40.0, 1e-3);
    assert!(sample.get("capped") < 0.0, "the integral wound up");
}

#[test]
fn a_mistake_is_refused_at_its_line_with_its_cause() {
    let wing = "[wing]\nspan = '9 m'\nchord = '1 m'\n";
    let table =
        "[tables.t]\naxes = [{ input = 'mach', at = [0, 1] }, { input = 'mach', at = [0, 1] }]\n";
    for (before, line, cause) in [
        (wing, "area = '0 ft2'", "the wing's area must be above zero"),
        (wing, "area = '174 ft'", "`ft` does not convert to m2"),
        (wing, "area = 174", "needs a unit"),
        (wing, "aera = '174 ft2'", "did you mean `area`?"),
        ("[variables]\n", "x = '2 * alhpa'", "did you mean `alpha`?"),
        ("[variables]\n", "x = 'airspeed + altitude'", "the units differ"),
        ("[variables]\n", "x = 'alpha > 15'", "such as deg"),
        ("[variables]\n", "x = 'airspeed * 2'", "unit = \"m/s\""),
        ("[variables]\n", "x = '(1 + 2'", "expected `)`"),
        ("[variables]\n", "x = '2 mach'", "expected `*`"),
        ("[variables]\n", "x = '0,5'", "decimal point"),
        ("[variables]\n", "mach = 1", "built in"),
        ("[variables]\ny = 'x'\n", "x = 'y + 1'", "x -> y -> x"),
        ("[variables]\n", &format!("x = '{}1'", "(".repeat(5000)), "nests deeper"),
        (&format!("{table}values = [\n[1, 2],\n"), "[3]]", "this row has 1 entries"),
        (table, "values = [1, 2, 3]", "has 3 values, but 2 x 2"),
        ("[axes.a]\ninput = 'mach'\n", "at = [0, 2, 1]", "must increase"),
        ("[axes.a]\ninput = 'alpha'\n", "at = [0, 10]", "need a `unit`"),
        ("[blocks.b]\nkind = 'lag'\ninput = 1\n", "time = '1 ms'", "0.01 s or more"),
        ("[blocks.b]\nkind = 'lag'\ninput = 1\n", "gain = 2", "not for this kind"),
        ("[engines.e]\n", "kind = 'jet'", "needs `max_thrust`"),
        ("[trim]\n", "controls = ['pich']", "did you mean `pitch`?"),
        ("", "version = 2", "version 1"),
    ] {
        let message = refusal(&[("aircraft.toml", &format!("{before}{line}\n{MASS}"))]);
        let place = format!("aircraft.toml:{}:", before.lines().count() + 1);
        assert!(message.starts_with(&place) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_loop_with_no_named_variable_in_it_is_refused_with_its_cause() {
    let pushing = format!("{MASS}[forces.a]\nforce = [0, 0, '1 N * load_factor']");
    assert!(refusal(&[("aircraft.toml", &pushing)]).contains("put a lag in the loop"));
    let weighing = MASS.replace("10 kg", "mass / 2");
    assert!(refusal(&[("aircraft.toml", &weighing)]).contains("depends on `mass`"));
}

#[test]
fn a_part_that_is_used_twice_at_every_depth_is_worked_out_once() {
    let nested = format!("{}a{}", "sign(".repeat(60), ")".repeat(60));
    near(open(&format!("[variables]\na = -3\nx = '{nested}'")).get("x"), -1.0, 0.0);
}

#[test]
fn an_impossible_mass_or_inertia_is_refused_at_its_line() {
    for (from, to, line) in [
        ("10 kg", "0 kg", 2),
        ("iyy = '1", "iyy = '-1", 4),
        ("izz = '1", "izz = '3", 5),
        ("ixx", "ixz = '2 kg m2'\nixx", 3),
    ] {
        let message = refusal(&[("aircraft.toml", &MASS.replace(from, to))]);
        assert!(message.starts_with(&format!("aircraft.toml:{line}:")), "{message}");
    }
}

#[test]
fn no_damage_to_a_stock_file_panics_the_reader() {
    let whole = include_str!("../../aircraft/navion/aircraft.toml");
    let (whole, mut random) = (whole.split("[[shape").next().unwrap(), fastrand::Rng::with_seed(5));
    let mut refused = 0;
    for _ in 0..400 {
        let (mut text, at) = (whole.to_owned(), random.usize(..whole.len() - 4));
        let junk =
            random.choice(["", "0", "-", "(", "é", "[]", "e999", "^", ",", "\"", " nan "]).unwrap();
        text.replace_range(at..at + random.usize(..4), junk);
        let created =
            DataAircraft::create(&source(&[("aircraft.toml", &text)]), &mut Description::default());
        refused += usize::from(
            created.is_err_and(|error| error.to_string().starts_with("aircraft.toml:")),
        );
    }
    assert!(refused > 100, "{refused}");
}
