//! Who lives through being out of action (rulebook, "Serious Injuries").

use watchsim_tabletop::{ModelSet, Roll};

use crate::{Event, Purpose, Referee};

/// A Hero dies on 11 to 15 of the Serious Injuries chart, and anyone else on a 1 or 2.
pub(crate) fn roll_for_survival(referee: &mut Referee) {
    referee.game.dead = (referee.game.out_of_action & ModelSet::SIDES).filter(|model| {
        let mut dice = referee.dice.for_model(model, Purpose::SURVIVAL);
        let (tens, units) = (dice.d6().face(), dice.d6().face());
        let dies = if referee.game.warrior(model).is_hero() { tens == 1 && units <= 5 } else { tens <= 2 };
        referee.tell(Event::Survival { model, lives: !dies });
        dies
    });
}
