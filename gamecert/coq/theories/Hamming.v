(** Words of k bits, as the numbers below 2^k. Statements use these definitions: read them. *)

From Gamecert Require Export Games.

(** The number of i < k that pass the test. *)
Fixpoint tally (k : nat) (test : nat -> bool) : nat :=
  match k with O => O | S k => Nat.b2n (test O) + tally k (fun i => test (S i)) end.

Definition hamming (k a b : nat) : nat :=
  tally k (fun i => xorb (Nat.testbit a i) (Nat.testbit b i)).
