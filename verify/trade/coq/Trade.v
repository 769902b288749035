(** Bilateral trade over any number of rounds. Statements use these definitions: read them.
    [gft] is generated from the Python code. *)

From Gamecert Require Export Games TradeCode.

Definition in_unit (x : R) : Prop := 0 <= x <= 1.

Record sequence := { rounds : nat; seller : nat -> R; buyer : nat -> R }.

(** What the prices p and q gain in round t, and in all rounds together. *)
Definition gain_in (v : sequence) (t : nat) (p q : R) : R := gft p q (seller v t) (buyer v t).
Definition total (v : sequence) (p q : R) : R := sum (rounds v) (fun t => gain_in v t p q).

(** The prices Q 0 = 0 ≤ Q 1 ≤ … ≤ Q n = 1, with no gap above δ. *)
Definition is_grid (Q : nat -> R) (n : nat) (delta : R) : Prop :=
  Q O = 0 /\ Q n = 1 /\ forall k, (k < n)%nat -> 0 <= Q (S k) - Q k <= delta.
