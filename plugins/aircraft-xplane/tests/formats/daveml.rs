//! DAVE-ML.

use super::*;

fn file(body: &str) -> String {
    format!(
        "<!DOCTYPE DAVEfunc SYSTEM 'absent.dtd'>\n<DAVEfunc xmlns='http://daveml.org/2010/DAVEML'>\n{body}\n</DAVEfunc>"
    )
}

fn variable(name: &str, units: &str, more: &str, inside: &str) -> String {
    format!(
        "<variableDef name='{name}' varID='{name}' units='{units}' {more}>{inside}</variableDef>"
    )
}

fn input(name: &str, units: &str) -> String {
    variable(name, units, "", "<isInput/>")
}

fn constant(name: &str, units: &str, value: &str) -> String {
    variable(name, units, &format!("initialValue='{value}'"), "<isOutput/>")
}

fn calculated(name: &str, units: &str, math: &str) -> String {
    variable(name, units, "", &format!("<calculation><math>{math}</math></calculation>"))
}

/// With inputs `x` and `y`.
fn open(body: &str) -> Sample {
    let body = file(&(input("x", "nd") + &input("y", "nd") + body));
    Sample::open(&[("aircraft.toml", MASS), ("a.dml", &body)])
}

fn curve(options: &str, at: &str, values: &str) -> Sample {
    let points = format!("<independentVarPts varID='x' {options}>{at}</independentVarPts>");
    let function = format!(
        "<function>{points}<dependentVarPts varID='z'>{values}</dependentVarPts></function>"
    );
    open(&(variable("z", "nd", "", "") + &function))
}

#[test]
fn mathml_operators_mean_what_the_standard_says() {
    let apply = |operator: &str| format!("<apply>{operator}<ci> x </ci><ci>y</ci></apply>");
    let pieces = format!(
        "<piecewise><piece><cn>5</cn>{}</piece><piece><cn>6</cn>{}</piece></piecewise>",
        apply("<lt/>"),
        apply("<geq/>")
    );
    for (math, expected) in [
        (apply("<minus/>"), 5.0),
        (apply("<quotient/>"), 3.5),
        (apply("<power/>"), 49.0),
        (apply("<neq/>"), 1.0),
        (apply("<leq/>"), 0.0),
        (apply("<and/>"), 1.0),
        (apply("<max/><cn>9</cn>"), 9.0),
        (apply("<gt/><cn>3</cn>"), 0.0),
        (
            apply(
                "<csymbol definitionURL='http://daveml.org/function_spaces.html#atan2'>atan2</csymbol>",
            ),
            7f64.atan2(2.0),
        ),
        ("<apply><minus/><ci>x</ci></apply>".into(), -7.0),
        ("<apply><root/><degree><cn>3</cn></degree><cn>8</cn></apply>".into(), 2.0),
        ("<cn type='e-notation'>1.5<sep/>-2</cn>".into(), 0.015),
        ("<cn type='rational'>1<sep/>4</cn>".into(), 0.25),
        (format!("<apply>{pieces}</apply>"), 6.0),
        (pieces, 6.0),
    ] {
        near(
            open(&calculated("z", "nd", &math)).set("x", 7.0).set("y", 2.0).get("z"),
            expected,
            1e-12,
        );
    }
}

#[test]
fn each_way_to_interpolate_and_extrapolate_gives_its_own_values() {
    let inputs = [-1.0, 0.5, 1.0, 1.5, 2.0, 4.0, 5.0];
    for (options, at, expected) in [
        ("", "0, 1, 4,", [10.0, 15.0, 20.0, 25.0, 30.0, 50.0, 50.0]),
        ("extrapolate='min'", "0 1 4", [0.0, 15.0, 20.0, 25.0, 30.0, 50.0, 50.0]),
        ("extrapolate='max'", "0 1 4", [10.0, 15.0, 20.0, 25.0, 30.0, 50.0, 60.0]),
        ("extrapolate='both'", "0 2 4", [5.0, 12.5, 15.0, 17.5, 20.0, 50.0, 65.0]),
        (
            "interpolate='discrete' extrapolate='both'",
            "0 1 4",
            [10.0, 20.0, 20.0, 20.0, 20.0, 50.0, 50.0],
        ),
        ("interpolate='floor'", "0 1 4", [10.0, 10.0, 20.0, 20.0, 20.0, 50.0, 50.0]),
        ("interpolate='ceiling'", "0 1 4", [10.0, 20.0, 20.0, 50.0, 50.0, 50.0, 50.0]),
        ("interpolate='quadraticSpline'", "0 2 4", [10.0, 10.625, 12.5, 15.625, 20.0, 50.0, 50.0]),
        // The natural spline through these has a second derivative of 7.5 in the middle.
        (
            "interpolate='cubicSpline'",
            "0 2 4",
            [10.0, 11.328125, 13.125, 15.859375, 20.0, 50.0, 50.0],
        ),
        (
            "interpolate='cubicSpline' extrapolate='both'",
            "0 2 4",
            [5.0, 12.03125, 13.75, 16.09375, 20.0, 50.0, 65.0],
        ),
    ] {
        let mut sample = curve(options, at, "10.<!-- a note -->, 2.0E+01\n50");
        for (x, expected) in inputs.into_iter().zip(expected) {
            let found = sample.set("x", x).get("z");
            assert!((found - expected).abs() < 1e-12, "{options} at {x} gave {found}");
        }
    }
    near(curve("extrapolate='both'", "3", "8").set("x", 9.0).get("z"), 8.0, 0.0);
}

/// The function `z` of `x` and `y`.
fn surface(options: &str, table: &str) -> String {
    let inputs =
        format!("<independentVarRef varID='x' {options}/><independentVarRef varID='y' {options}/>");
    let function = format!(
        "<function>{inputs}<dependentVarRef varID='z'/><functionDefn>{table}</functionDefn></function>"
    );
    variable("z", "nd", "initialValue='99'", "") + &function
}

#[test]
fn splines_work_in_two_dimensions_and_limits_clamp_before_extrapolation() {
    let at = [0.0, 1.0, 3.0, 4.0];
    let values: String =
        at.iter().flat_map(|x| at.map(|y| format!("{} ", x * x * (y * y + 1.0)))).collect();
    let definitions = format!(
        "<breakpointDef bpID='b'><bpVals>0 1 3 4</bpVals></breakpointDef><griddedTableDef gtID='t'>
        <breakpointRefs><bpRef bpID='b'/><bpRef bpID='b'/></breakpointRefs><dataTable>{values}</dataTable></griddedTableDef>"
    );
    let open = |options| open(&(surface(options, "<griddedTableRef gtID='t'/>") + &definitions));
    near(open("interpolate='quadraticSpline'").set("x", 2.0).set("y", 3.5).get("z"), 53.0, 1e-12);
    near(open("extrapolate='both' max='5'").set("x", 9.0).set("y", 0.0).get("z"), 23.0, 1e-12);
}

#[test]
fn an_ungridded_table_meets_its_points_is_linear_between_and_holds_beyond() {
    let mut random = fastrand::Rng::with_seed(2);
    let corners = [[0.0, 0.0], [0.0, 100.0], [1.0, 0.0], [1.0, 100.0]];
    let points: Vec<[f64; 2]> =
        (0..40).map(|_| [random.f64(), 100.0 * random.f64()]).chain(corners).collect();
    let open = |truth: fn(f64, f64) -> f64| {
        let rows: String = points
            .iter()
            .map(|&[x, y]| format!("<dataPoint>{x} {y} {}</dataPoint>", truth(x, y)))
            .collect();
        open(&surface("", &format!("<ungriddedTable>{rows}</ungriddedTable>")))
    };
    let (plane, bowl) = (|x, y| 3.0 * x - 0.2 * y, |x: f64, y: f64| x * x + y * y / 1e4);
    let (mut flat, mut curved) = (open(plane), open(bowl));
    for &[x, y] in &points {
        near(curved.set("x", x).set("y", y).get("z"), bowl(x, y), 1e-9);
        let (x, y) = (1.2 * random.f64() - 0.1, 100.0 * random.f64());
        near(flat.set("x", x).set("y", y).get("z"), plane(x.clamp(0.0, 1.0), y), 1e-9);
        // Only the small triangles of a Delaunay mesh follow a bowl this closely.
        let (x, y) = (0.3 + 0.4 * random.f64(), 30.0 + 40.0 * random.f64());
        near(curved.set("x", x).set("y", y).get("z"), bowl(x, y), 0.05);
    }
}

#[test]
fn check_cases_count_each_output_and_fail_outside_their_tolerance() {
    let signal = |name: &str, value: f64| {
        format!(
            "<signal><signalName>{name}</signalName><signalValue>{value}</signalValue><tol>0.1</tol></signal>"
        )
    };
    let shot = |x, z| {
        format!(
            "<staticShot name='at {x}'><checkInputs>{}</checkInputs><checkOutputs>{}</checkOutputs></staticShot>",
            signal("x", x),
            signal("z", z)
        )
    };
    let doubled = calculated("z", "nd", "<apply><times/><cn>2</cn><ci>x</ci></apply>");
    let shots = [shot(1.0, 2.05), shot(2.0, 4.2), shot(9.0, 6.0)].concat();
    let text = file(&format!(
        "{doubled}{}<checkData>{shots}</checkData>",
        variable("x", "nd", "maxValue='3'", "")
    ));
    let checks = DataAircraft::check(&source(&[("a.dml", &text)])).unwrap();
    assert_eq!(checks.iter().map(|check| check.passed).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(checks[1].name, "a.dml: at 2: z");
}

fn inertia() -> String {
    let moments = ["Roll", "Pitch", "Yaw"]
        .map(|axis| constant(&format!("bodyMomentOfInertia_{axis}"), "kgm", "(2/5)π"));
    file(
        &(moments.concat()
            + &constant("totalMass", "slug", "2")
            + &constant("bodyPositionOfCmWrtMrc_X", "f", "1")),
    )
}

#[test]
fn files_are_wired_by_name_in_their_own_units_with_the_pilot_on_their_inputs() {
    let copy = |name, units, of: &str| calculated(name, units, &format!("<ci>{of}</ci>"));
    let aero = [
        input("ANGLEOFATTACK_d", "deg"),
        input("elevatorDeflection", "rad"),
        constant("referenceArea", "ft2", "10"),
        constant("longitudinalReferenceLength", "m", "2"),
        copy("dragCoefficient", "nd", "ANGLEOFATTACK_d"),
        copy("pitchingMomentCoefficient", "nd", "elevatorDeflection"),
    ];
    let engine =
        input("powerLeverAngle", "pct") + &copy("bodyThrustForce_Z", "lb", "powerLeverAngle");
    let law = input("pilotControl_long", "frac")
        + &copy("elevatorDeflection", "deg", "pilotControl_long");
    let (aero, engine, law, inertia) = (file(&aero.concat()), file(&engine), file(&law), inertia());
    let files = [
        ("aero.dml", &aero[..]),
        ("engine.DML", &engine),
        ("inertia.xml", &inertia),
        ("law.dml", &law),
    ];
    for (count, elevator_deg) in [(3, -12.5f64), (4, 0.5)] {
        let mut sample = Sample::open(&files[..count]);
        let Flight {
            airspeed_body_mps,
            true_speed_mps,
            dynamic_pressure_pa,
            alpha_rad,
            controls,
            ..
        } = &mut sample.flight;
        (airspeed_body_mps.x, *true_speed_mps, *dynamic_pressure_pa, *alpha_rad) =
            (20.0, 20.0, 245.0, 3f64.to_radians());
        (controls.pitch, controls.throttle) = (0.5, 0.25);
        let (loads, pressure_force_n) = (sample.loads().0, 245.0 * 0.929_030_4);
        near(loads.force_body_n.x, -3.0 * pressure_force_n, 1e-9);
        near(loads.force_body_n.z, 25.0 * 4.448_221_615, 1e-7);
        near(loads.moment_body_nm.y, 2.0 * pressure_force_n * elevator_deg.to_radians(), 1e-9);
        near(loads.mass.moments_kgm2.x, 0.4 * std::f64::consts::PI, 1e-12);
        near(loads.mass.centre_m.x, 0.3048, 1e-12);
        near(sample.set("totalMass", 1.0).loads().0.mass.mass_kg, 14.593_902_937, 1e-9);
        assert_eq!(sample.description.contacts.len(), 3);
    }
}

#[test]
fn an_aircraft_toml_feeds_and_reads_the_dave_ml_beside_it() {
    let burn = input("burnt", "lb")
        + &calculated("left", "lb", "<apply><minus/><cn>9</cn><ci>burnt</ci></apply>");
    let toml = "[blocks.burnt]\nkind = 'integrator'\nunit = 'kg'\ninput = 'left / 1 s'";
    let mut sample = Sample::open(&[
        ("aircraft.toml", toml),
        ("burn.dml", &file(&burn)),
        ("mass.dml", &inertia()),
    ]);
    near(sample.wait(1.0).get("left"), 9.0 * (-1f64).exp(), 1e-2);
}

#[test]
fn a_fault_in_a_file_is_refused_at_its_line_with_its_cause() {
    let copy = |name, of: &str| calculated(name, "nd", &format!("<ci>{of}</ci>"));
    let points = |at, values| {
        format!(
            "<function><independentVarPts varID='speed'>{at}</independentVarPts><dependentVarPts varID='z'>{values}</dependentVarPts></function>"
        )
    };
    let drag = constant("totalCoefficientOfDrag", "nd", "1");
    for (line, cause) in [
        (copy("a", "sped"), "no varID `sped`; did you mean `speed`?"),
        (copy("a", "b") + &copy("b", "a"), "a -> b -> a"),
        (input("speed", "nd"), "defined twice"),
        (points("0 1", "1 2 3"), "has 3 values"),
        (points("1 0", "1 2"), "must increase"),
        (points("0 1", "1 x2"), "`x2` is not a number"),
        (calculated("a", "nd", "<apply><curl/><cn>1</cn></apply>"), "no operator `curl`"),
        (calculated("a", "nd", "<cn base='16'>10</cn>"), "base 10"),
        (constant("a", "nd", "many"), "not a number"),
        (variable("a", "nd", "", "<calculaton/>"), "did you mean `calculation`?"),
        (input("trueAirspeed", "deg"), "does not convert to m/s"),
        (constant("referenceWingArea", "m2", "0") + &drag, "must be above zero"),
        (drag, "need a `referenceWingArea`"),
    ] {
        let text = file(&format!("{}{}\n{line}", input("speed", "furlong"), input("z", "")));
        let message = refusal(&[("a.dml", &text), ("aircraft.toml", MASS)]);
        assert!(message.starts_with("a.dml:4:") && message.contains(cause), "{message}");
    }
    assert!(refusal(&[("a.dml", &file(""))]).contains("totalMass"));
}

#[test]
fn a_chain_of_seventy_thousand_variables_in_reverse_order_is_read() {
    let link = |i| {
        calculated(
            &format!("v{i}"),
            "nd",
            &format!("<apply><plus/><cn>1</cn><ci>v{}</ci></apply>", i + 1),
        )
    };
    let chain: String = (0..70_000).map(link).collect();
    let mut sample = open(&(chain + &calculated("v70000", "nd", "<ci>x</ci>")));
    near(sample.set("x", 0.5).get("v0"), 70_000.5, 0.0);
}

#[test]
fn a_copy_of_the_mass_or_the_aerodynamics_is_refused_but_an_increment_adds() {
    let drag = constant("totalCoefficientOfDrag", "nd", "1");
    let (aero, mass) = (file(&(constant("referenceWingArea", "m2", "2") + &drag)), inertia());
    let with = |more| [("aero.dml", &*aero), ("mass.dml", &*mass), ("more.dml", more)];
    for (original, text) in [("aero.dml", &aero), ("mass.dml", &mass)] {
        let message = refusal(&with(text));
        assert!(message.starts_with("more.dml:") && message.contains(original), "{message}");
    }
    let increment = file(&drag);
    let mut sample = Sample::open(&with(&increment));
    let flight = &mut sample.flight;
    (flight.true_speed_mps, flight.airspeed_body_mps.x) = (20.0, 20.0);
    near(sample.loads().0.force_body_n.length(), 2.0 * 2.0 * 245.0, 1e-9);
}

#[test]
fn one_file_of_an_aircraft_says_to_name_the_folder() {
    assert!(refusal(&[("sample.dml", &file(""))]).contains("name their folder"));
}
