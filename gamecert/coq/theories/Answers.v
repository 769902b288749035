(** What the answer to a finite game says. Statements use these definitions: read them. *)

From Coq Require Export QArith.
From Gamecert Require Export Games.
#[global] Open Scope R_scope.

Record answer := {
  count : nat;  (** of pure equilibria *)
  listed : list (profile * Q);  (** equilibria, with their welfare *)
  optimum : profile * Q;
  wrae : option (Q * Q)  (** the best and the worst *)
}.

Definition solves (shape : list nat) (utility : nat -> profile -> R) (welfare : profile -> R)
                  (a : answer) : Prop :=
  let stable := is_equilibrium shape utility in
  let regret s := Q2R (snd (optimum a)) - welfare s in
  (exists all, NoDup all /\ length all = count a /\ forall s, In s all <-> stable s) /\
  NoDup (map fst (listed a)) /\
  (forall s w, In (s, w) (listed a) -> stable s /\ welfare s = Q2R w) /\
  is_profile shape (fst (optimum a)) /\ regret (fst (optimum a)) = 0 /\
  (forall s, is_profile shape s -> 0 <= regret s) /\
  match wrae a with
  | None => count a = O
  | Some (best, worst) =>
      (exists s, stable s /\ regret s = Q2R best) /\ (exists s, stable s /\ regret s = Q2R worst) /\
      forall s, stable s -> Q2R best <= regret s <= Q2R worst
  end.

Definition gain_entry (gains : list (list Q)) i a := nth a (nth i gains []) 0%Q.

(** A game from its payoffs: a list for each player, through the profiles in lexicographic order. *)
Definition position (shape : list nat) (s : profile) : nat :=
  fold_left (fun before '(size, own) => own + size * before)%nat (combine shape s) O.

Definition payoff shape payoffs i s : R := Q2R (gain_entry payoffs i (position shape s)).

Fixpoint least (n : nat) (f : nat -> R) : R :=
  match n with O => f O | S n => Rmin (least n f) (f n) end.

(** [total] is [sum] for utilitarian welfare, and [least] for egalitarian. *)
Definition solves_game (total : nat -> (nat -> R) -> R) shape payoffs :=
  solves shape (payoff shape payoffs) (fun s => total (length shape) (fun i =>
    payoff shape payoffs i s)).
