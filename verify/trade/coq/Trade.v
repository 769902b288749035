(** One round of bilateral trade: [gft] and the rest are generated from the Python code. *)

From Gamecert Require Export Games TradeCode.

Definition in_unit (x : R) : Prop := 0 <= x <= 1.
