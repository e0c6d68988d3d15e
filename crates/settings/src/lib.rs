//! The knob tree, its files and their diagnostics. It knows no game and touches no file.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! ```
//! use watchsim_settings::{Knob, Memory, Schema, Section, Settings, Unit, choice, knobs};
//!
//! choice! {
//!     /// What breaks a lighter's run of tries.
//!     pub enum Interruption { /** Any hit. */ Hit = "hit", Wound = "wound" }
//! }
//! knobs! {
//!     /// The beacon on the tower.
//!     pub struct Beacon {
//!         /// Whether there is a beacon. When false, the rest of the table is out of force.
//!         enabled: bool = false => Knob::rule(),
//!         /// What the first try needs.
//!         first_roll: u8 = 6 => Knob::rule().unit(Unit::Roll).range(1.0, 6.0).explore(3.0, 6.0).step(1.0),
//!         /// What makes the lighter start again.
//!         interrupted_by: Interruption = Interruption::Hit => Knob::reading(),
//!     }
//! }
//!
//! let mut schema = Schema::new();
//! Beacon::declare(&mut schema, "beacon"); // "" is the root; "pieces.*" declares named tables
//! let library = Memory::new().with("scenarios", "raid", "[beacon]\nenabled = true");
//! let settings = Settings::of(schema, library, "raid", &["beacon.first_roll=5+"])?;
//! assert_eq!(Beacon::read(&settings, "beacon").first_roll, 5);
//! # Ok::<(), watchsim_settings::Faults>(())
//! ```
//!
//! - **Declare** with [`knobs!`], [`choice!`], [`Knob`] and [`KnobType`]; see [`Schema::prelude`] and [`Schema::base`].
//!   A game's tests call [`Schema::check`] on its whole schema.
//! - **Load** with [`Settings::load`], then [`Settings::with_overlay`] and [`Settings::with_sets`]. Later wins:
//!   defaults, a table's base, the prelude, the scenarios extended, the scenario, files folded in, overlays, sets.
//!   [`Settings::idle`] then names every overlay key or set that does nothing. [`Settings::of`] does it in one line.
//! - **Read** with [`Section::read`], [`Settings::tables`] and [`Settings::open`]; complain with [`Settings::fault`].
//! - **Other files** (warbands, armies) are read with [`Table`], which is as lenient and collects [`Faults`].
//! - **Experiments and docs** start from [`Settings::knobs`] and [`Declaration`].
//! - **Write** with [`Settings::scenario_toml`], [`Settings::table_toml`] and [`Schema::json_schema`].

#![warn(unreachable_pub)]

mod audit;
mod cache;
mod dice_expr;
mod document;
mod fault;
mod in_force;
mod json_schema;
mod knob;
mod layer;
mod library;
mod listing;
mod load;
mod lookup;
mod macros;
mod names;
mod parse;
mod schema;
mod settings;
mod syntax;
mod tables;
mod value;
mod wording;
mod write;

pub use cache::Cached;
pub use dice_expr::DiceExpr;
pub use document::{COMMON_KEYS, FORMAT, Item, Node, Table, quoted_key};
pub use fault::{Fault, Faults, Place};
pub use knob::{Declaration, Kind, Knob, Unit};
pub use layer::{Origin, Rank, peek_game};
pub use library::{Library, MAX_FILE_BYTES, Memory, Source, decode, find_name};
pub use listing::Setting;
use names::fold_name;
pub use names::{did_you_mean, is_under, printable, same_name, suggest, suggest_up_to};
pub use parse::{
    CENTIMETRES_TO_THE_INCH, centimetres, number_or_percent, split_assignment, split_assignments, split_list,
    split_values,
};
pub use schema::{Schema, Section};
pub use settings::Settings;
pub use value::{KnobType, Type, Value};
pub use write::{dotted, literal};
