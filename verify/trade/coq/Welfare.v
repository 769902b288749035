(** §5: the upper bounds, and the threshold 2, hold for social welfare. *)

From Gamecert Require Import NestedIntervals FullFeedback BlockRegret.

Theorem welfare_proved : welfare.
Proof. split; [|split]; auto using full_feedback, one_bit_feedback, welfare_lower_proved. Qed.
