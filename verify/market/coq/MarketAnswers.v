(** What the answer to a market says. Statements use these definitions: read them. *)

From Gamecert Require Export Pieces Market.
#[global] Open Scope R_scope.

(** A market from its tables. [losses] is indexed by source, target and their two orders;
    what it leaves out is 0. *)
Definition loss_entry (losses : list (list (list (list Q)))) i j :=
  gain_entry (nth j (nth i losses []) []).

Definition tabled (share : Q) gains losses : market :=
  {| buyers := length gains; orders := length (hd [] gains); alpha := Q2R share;
     gain i a := Q2R (gain_entry gains i a); loss i j a b := Q2R (loss_entry losses i j a b) |}.

Definition solves_market (m : market) := solves (shape m) (utility m) (welfare m).

Definition at_alpha (m : market) (share : R) : market :=
  {| buyers := buyers m; orders := orders m; alpha := share; gain := gain m; loss := loss m |}.

(** The market's answer at every α from 0 to 1. *)
Definition sweeps gains losses :=
  let m := tabled 0 gains losses in
  divides (shape m) (fun t => utility (at_alpha m t)) (fun t => welfare (at_alpha m t)) (Below 0).
