//! An aircraft as a graph: what the readers of formats put together, whatever their format.

mod aerodynamics;
pub mod sensed;
mod starting;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub use aerodynamics::Aerodynamics;
use hardpoint_files::{Error, Result, Text};
use hardpoint_plugin_api::prelude::{Description, Loads, Readout, StateVariable};

use crate::graph::{Expr, Function, Graph, NO_LIMITS, Port, Sorted, VariableId, Vector};

/// A place in a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub text: &'a Text,
    pub offset: usize,
}

impl Place<'_> {
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.text.error_at(self.offset, cause)
    }
}

/// A field of [`Loads`], other than the force and the moment, that a graph may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Output {
    Mass,
    Centre(usize),
    Moment(usize),
    Product(usize),
    FuelAt(usize),
    FuelFlow,
    GearExtension,
    FlapExtension,
    Steering,
    BrakeLeft,
    BrakeRight,
    StallWarning,
    EnginePower,
    EngineRpm,
}

impl Output {
    #[inline(always)]
    pub fn field(self, loads: &mut Loads) -> &mut f64 {
        match self {
            Output::Mass => &mut loads.mass.mass_kg,
            Output::Centre(axis) => &mut loads.mass.centre_m[axis],
            Output::Moment(axis) => &mut loads.mass.moments_kgm2[axis],
            Output::Product(axis) => &mut loads.mass.products_kgm2[axis],
            Output::FuelAt(axis) => &mut loads.fuel_at_m[axis],
            Output::FuelFlow => &mut loads.fuel_flow_kgps,
            Output::GearExtension => &mut loads.gear_extension,
            Output::FlapExtension => &mut loads.flap_extension,
            Output::Steering => &mut loads.steering,
            Output::BrakeLeft => &mut loads.brake_left,
            Output::BrakeRight => &mut loads.brake_right,
            Output::StallWarning => &mut loads.stall_warning,
            Output::EnginePower => &mut loads.engine_power,
            Output::EngineRpm => &mut loads.engine_rpm,
        }
    }

    /// The host fills it in from the description.
    pub fn is_described(self) -> bool {
        self < Output::FuelFlow
    }
}

/// The variables behind one readout, each with its size when the readout is 1. The first is shown.
pub type Targets = Vec<(VariableId, f64)>;

/// A finished graph, and where its results go.
pub struct Model {
    pub graph: Sorted,
    /// The force, then the moment about the datum.
    pub loads: [Expr; 6],
    pub rates: Vec<Expr>,
    pub outputs: BTreeMap<Output, Expr>,
    pub readouts: Vec<Targets>,
    /// The area and the span, as it starts.
    wing: Option<(f64, f64)>,
}

/// A model in the making.
pub struct Assembly<'a> {
    pub graph: Graph,
    pub description: Description,
    pub outputs: BTreeMap<Output, Expr>,
    /// The sums of all that is pushed and twisted: the force, then the moment.
    pub totals: [VariableId; 6],
    terms: [Vec<Expr>; 6],
    wing: Option<[Expr; 2]>,
    requirements: Vec<starting::Requirement<'a>>,
    mass_places: BTreeMap<Output, Place<'a>>,
    /// Without fuel and payload.
    pub empty_mass: VariableId,
    rates: Vec<Expr>,
    readouts: Vec<Targets>,
    readout_places: HashMap<String, usize>,
    origins: HashMap<VariableId, (String, Place<'a>)>,
}

impl<'a> Assembly<'a> {
    pub fn new() -> Self {
        let mut graph = Graph::default();
        Assembly {
            totals: [(); 6].map(|()| graph.declare(NO_LIMITS)),
            empty_mass: graph.declare(NO_LIMITS),
            graph,
            wing: None,
            requirements: Vec::new(),
            mass_places: BTreeMap::new(),
            description: Description::default(),
            outputs: BTreeMap::new(),
            terms: Default::default(),
            rates: Vec::new(),
            readouts: Vec::new(),
            readout_places: HashMap::new(),
            origins: HashMap::new(),
        }
    }

    /// A variable that messages can name and point to.
    pub fn declare(&mut self, name: &str, place: Place<'a>, limits: [f64; 2]) -> VariableId {
        let id = self.graph.declare(limits);
        self.origins.insert(id, (name.to_owned(), place));
        id
    }

    /// Shows a variable as `model/NAME`, in a unit of which one is `size` of the variable's own.
    pub fn expose(&mut self, name: &str, unit: &str, help: &str, id: VariableId, size: f64) {
        self.readout_places.insert(name.to_owned(), self.readouts.len());
        self.readouts.push(vec![(id, size)]);
        let (name, unit, help) = (format!("model/{name}"), unit.into(), help.into());
        self.description.readouts.push(Readout { name, unit, help, overridable: true });
    }

    /// The unit of the readout of this name, and its variables.
    pub fn exposed(&mut self, name: &str) -> Option<(&str, &mut Targets)> {
        let index = *self.readout_places.get(name)?;
        Some((&self.description.readouts[index].unit, &mut self.readouts[index]))
    }

    /// Adds a continuous state, whose rate is a function of the state itself, and gives the state.
    pub fn state(&mut self, state: StateVariable, rate: impl FnOnce(&Expr) -> Expr) -> Expr {
        let value = Expr::Port(Port::State(self.rates.len()));
        self.description.states.push(state);
        self.rates.push(rate(&value));
        value
    }

    /// `what` is refused at its place unless it starts above zero.
    pub fn require_positive(&mut self, value: &Expr, place: Place<'a>, what: &str) {
        self.requirements.push((value.clone(), place, format!("{what} must be above zero")));
    }

    /// Gives one of the mass properties.
    pub fn weigh(&mut self, output: Output, value: Expr, place: Place<'a>) {
        match output {
            Output::Mass => self.require_positive(&value, place, "the mass"),
            Output::Moment(_) => self.require_positive(&value, place, "a moment of inertia"),
            _ => {}
        }
        self.outputs.insert(output, value);
        self.mass_places.insert(output, place);
    }

    /// Adds a force that acts at a point.
    pub fn push(&mut self, force_n: Vector, at_m: &Vector) {
        self.twist(cross(at_m, &force_n));
        self.terms.iter_mut().zip(force_n).for_each(|(terms, term)| terms.push(term));
    }

    pub fn twist(&mut self, moment_nm: Vector) {
        self.terms[3..].iter_mut().zip(moment_nm).for_each(|(terms, term)| terms.push(term));
    }

    /// Takes the graph. Fails if a variable depends on itself.
    pub fn sort(&mut self, whole: &Path) -> Result<Sorted> {
        for (total, terms) in self.totals.into_iter().zip(std::mem::take(&mut self.terms)) {
            self.graph.define(total, Function::Sum.of(terms));
        }
        std::mem::take(&mut self.graph).sort().map_err(|cycle| self.refuse_cycle(&cycle, whole))
    }

    fn refuse_cycle(&self, cycle: &[VariableId], whole: &Path) -> Error {
        const MOST_NAMED: usize = 12;
        let has_total = cycle.iter().any(|id| self.totals.contains(id));
        let named: Vec<_> = cycle.iter().filter_map(|id| self.origins.get(id)).collect();
        let Some((first, place)) = named.first() else {
            let cause = match has_total {
                true => {
                    "a force depends on itself through `force`, `moment`, `load_factor`, \
                    `side_load` or `alpha_rate`; put a lag in the loop"
                }
                false => "the empty mass depends on `mass`, which includes it",
            };
            return Error::new(whole, cause);
        };
        let mut names: Vec<&str> = named.iter().take(MOST_NAMED).map(|it| &it.0[..]).collect();
        names.extend((named.len() > MOST_NAMED).then_some("..."));
        names.extend(has_total.then_some("the total load"));
        let chain = names.join(" -> ");
        place.error(format_args!("`{first}` depends on itself: {chain} -> {first}"))
    }

    /// `whole` is named in messages that have no better place.
    pub fn finish(mut self, whole: &Path) -> Result<(Model, Description)> {
        let needed = [Output::Mass, Output::Moment(0), Output::Moment(1), Output::Moment(2)];
        if !needed.iter().all(|output| self.outputs.contains_key(output)) {
            let cause = "the mass and its three moments of inertia are not all given: add [mass] to \
                aircraft.toml, or a .dml file with totalMass and bodyMomentOfInertia_Roll, _Pitch and _Yaw";
            return Err(Error::new(whole, cause));
        }
        self.graph.define(self.empty_mass, self.outputs[&Output::Mass].clone());
        let graph = self.sort(whole)?;
        let Assembly { totals, rates, outputs, readouts, mut description, .. } = self;
        let loads = totals.map(Expr::from);
        let mut model = Model { graph, loads, rates, outputs, readouts, wing: None };
        model.weigh(&mut description, self.wing, &self.requirements, &self.mass_places)?;
        Ok((model, description))
    }
}

pub fn cross(a: &Vector, b: &Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(j, k)| &a[j] * &b[k] + -&a[k] * &b[j])
}
