//! Dice, inches, terrain, sight and routes, and how a game declares its measures. It knows no game's rules.
//!
//! Internal to watchsim: its API may change in any release.

#![warn(unreachable_pub)]

mod bases;
mod contact;
mod cost_map;
mod crowd;
mod dice;
mod inches;
mod index;
mod layout;
mod loaded;
mod luck;
mod measure;
mod model;
mod network;
mod piece;
mod places;
mod placing;
mod position;
mod rect;
mod rough_sight;
mod route;
mod scenery;
mod side;
mod sight;
mod steering;
mod table;
mod tall_pieces;
mod terrain;
pub mod vectors;

pub use bases::Bases;
pub use contact::{COMPASS, OVER_THE_WALL, Shortfall};
pub use crowd::{Crowd, Gaps};
pub use dice::{D6, Dice, Roll, Stream, StreamId, Target, two_d6_at_most};
pub use glam::Vec2;
pub use inches::Inches;
pub use layout::{Layout, MAX_PIECES, Water};
pub use loaded::{EveryRoll, Loaded, exact_chance, exact_mean};
pub use luck::{Lead, Luck, surprise};
pub use measure::{Measure, Scale, Sheet, Symptom};
pub use model::{ByModel, MAX_MODELS, Members, ModelId, ModelSet};
pub use piece::{DIFFICULT, Door, Kind, Piece, PieceId};
pub use places::{PlaceVectors, Places};
pub use placing::{Fixture, move_cost};
pub use position::{Base, Gait, Level, Path, Position, Stand};
pub use rect::{Rect, nearest_on_line};
pub use rough_sight::Between;
pub use scenery::Scatter;
pub use side::{BySide, Side};
pub use sight::Sight;
pub use steering::{Mover, Obstruction, STAND_OFF};
pub use table::{Edge, Table};
pub use terrain::{Terrain, TerrainPlan};
