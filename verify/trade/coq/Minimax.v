(** The minimax regret of bilateral trade on a finite support. Statements use these definitions:
    read them. *)

From Coq Require Export QArith.
From Gamecert Require Export Trade.
#[global] Open Scope R_scope.

Inductive feedback := Full | TwoBit | OneBit.

Record setting :=
  { points : list (Q * Q); horizon : nat; shown : feedback; one_price : bool; factor : Q }.

(** A finite lottery is a list of chances and outcomes. *)
Definition mean {A} (lottery : list (R * A)) (f : A -> R) : R :=
  fold_right (fun '(chance, x) rest => chance * f x + rest) 0 lottery.

Definition is_lottery {A} (P : A -> Prop) (lottery : list (R * A)) : Prop :=
  mean lottery (fun _ => 1) = 1 /\ forall chance x, In (chance, x) lottery -> 0 <= chance /\ P x.

(** A learner draws its prices from a lottery that depends on all it has posted and observed. *)
Definition history := list (R * R * nat).
Definition learner := history -> list (R * (R * R)).

Definition at_most (a b : R) : bool := if Rle_dec a b then true else false.

Definition observation (f : feedback) (point : nat) (seller_accepts buyer_accepts : bool) : nat :=
  match f with
  | Full => point
  | TwoBit => 2 * Nat.b2n seller_accepts + Nat.b2n buyer_accepts
  | OneBit => Nat.b2n (seller_accepts && buyer_accepts)
  end.

Section Setting.
  Variable v : setting.

  Definition point k := nth k (points v) (0, 0)%Q.
  Definition gain_at k p q := gft p q (Q2R (fst (point k))) (Q2R (snd (point k))).

  Definition observe k p q :=
    observation (shown v) k (at_most (Q2R (fst (point k))) p) (at_most q (Q2R (snd (point k)))).

  Definition may_post '(p, q) := 0 <= p /\ p <= q /\ q <= 1 /\ (one_price v = true -> p = q).
  Definition is_learner (l : learner) := forall h, is_lottery may_post (l h).

  (** A sequence names a point for each round. *)
  Definition is_sequence := is_profile (repeat (length (points v)) (horizon v)).

  Fixpoint earned (l : learner) (h : history) (ks : list nat) : R :=
    match ks with
    | [] => 0
    | k :: ks => mean (l h) (fun '(p, q) =>
      gain_at k p q + earned l ((p, q, observe k p q) :: h) ks)
    end.

  Definition fixed_gain (price : R) := fold_right (fun k rest => gain_at k price price + rest) 0.
  Definition regret l ks price := fixed_gain price ks - Q2R (factor v) * earned l [] ks.

  Definition is_minimax (value : Q) : Prop :=
    (exists l, is_learner l /\
       forall ks price, is_sequence ks -> in_unit price -> regret l ks price <= Q2R value) /\
    (forall l, is_learner l ->
       exists ks price, is_sequence ks /\ in_unit price /\ Q2R value <= regret l ks price).
End Setting.
