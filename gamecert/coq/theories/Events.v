(** Events, and noise that unfolds in rounds. Statements use these definitions: read them. *)

From Gamecert Require Export Expectations.

Definition probability {A} (E : expectation A) (event : A -> Prop) : R :=
  E (fun x => If event x then 1 else 0).

(** What is known at some moment is a relation: [alike x y] if it cannot tell x from y. *)
Definition known {A B} (alike : A -> A -> Prop) (f : A -> B) : Prop :=
  forall x y, alike x y -> f x = f y.

(** The noise has mean 0 given what is known: no bet on it gains or loses on average. *)
Definition unbiased {A} (E : expectation A) (alike : A -> A -> Prop) (noise : A -> R) : Prop :=
  forall stake, is_bounded stake -> known alike stake -> E (fun x => stake x * noise x) = 0.
