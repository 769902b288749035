(** What the answer to a family of games says. Statements use these definitions: read them. *)

From Gamecert Require Export Answers.
#[global] Open Scope R_scope.

(** The real line is cut just below a number, or just above it. *)
Inductive cut := Below (x : Q) | Above (x : Q).

Definition past (c : cut) (t : R) : Prop :=
  match c with Below x => Q2R x <= t | Above x => Q2R x < t end.

Definition between (low high : cut) (t : R) : Prop := past low t /\ ~ past high t.

Section Family.
  (** The utilities and the welfare depend on a parameter. *)
  Variables (shape : list nat) (utility : R -> nat -> profile -> R) (welfare : R -> profile -> R).

  Definition alike (t t' : R) : Prop :=
    forall s, is_equilibrium shape (utility t) s <-> is_equilibrium shape (utility t') s.

  (** Each piece runs from the last one's cut to its own, and the last ends with 1. A piece is not
      empty, has its answer and one set of equilibria throughout, and the next has another set. *)
  Fixpoint divides (low : cut) (pieces : list (cut * answer)) : Prop :=
    match pieces with
    | [] => low = Above 1
    | (high, a) :: rest =>
        (exists t, between low high t) /\
        (forall t, between low high t ->
           solves shape (utility t) (welfare t) a /\ (forall t', between low high t' ->
             alike t t') /\
           forall t', between high (hd high (map fst rest)) t' -> ~ alike t t') /\
        divides high rest
    end.
End Family.
