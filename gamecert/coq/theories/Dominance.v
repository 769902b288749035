(** Checks the iterated removal of strictly dominated strategies, in exact fractions. *)

From Coq Require Import Qreals.
From Gamecert Require Import Sums Fractions.
From Gamecert Require Export Equilibria.

Fixpoint each (kept : list (list nat)) (test : profile -> bool) : bool :=
  match kept with
  | [] => test []
  | own :: rest => forallb (fun a => each rest (fun s => test (a :: s))) own
  end.

Lemma each_spec s kept : Forall2 (@In nat) s kept -> forall test, each kept test = true ->
  test s = true.
Proof.
  induction 1 as [|a own s rest A _ IH]; trivial. cbn. intros test H.
  rewrite forallb_forall in H. exact (IH _ (H a A)).
Qed.

Definition has (own : list nat) (a : nat) : bool := if in_dec Nat.eq_dec a own then true else false.

Lemma has_spec own a : has own a = true -> In a own.
Proof. unfold has. now destruct in_dec. Qed.

Fixpoint among (s : profile) (kept : list (list nat)) : bool :=
  match s, kept with
  | [], [] => true
  | a :: s, own :: rest => has own a && among s rest
  | _, _ => false
  end.

Lemma among_spec s : forall kept, among s kept = true -> Forall2 (@In nat) s kept.
Proof. induction s; intros [|] H; try easy. apply andb_prop in H as [?%has_spec ?]. auto. Qed.

(** Player i's own strategy does not matter, so one of them is enough. *)
Fixpoint fixing (kept : list (list nat)) (i : nat) : list (list nat) :=
  match kept, i with
  | [], _ => []
  | _ :: rest, O => [O] :: rest
  | own :: rest, S i => own :: fixing rest i
  end.

Lemma fixing_spec s kept : Forall2 (@In nat) s kept ->
  forall i, Forall2 (@In nat) (deviate s i O) (fixing kept i).
Proof. induction 1; intros [|i]; cbn; auto with datatypes. Qed.

Lemma deviate_twice s : forall i a b, deviate (deviate s i a) i b = deviate s i b.
Proof. induction s; intros [|i] ? ?; cbn; f_equal; auto. Qed.

Lemma less_spec x y : negb (Qle_bool y x) = true -> Q2R x < Q2R y.
Proof. intros H. apply Rnot_le_lt. intros L%le_spec. now rewrite L in H. Qed.

Section Game.
  Variables (shape : list nat) (payoffs : list (list Q)).
  Let u := payoff shape payoffs.
  Let reply i s a := entry shape payoffs i (deviate s i a).

  Definition beats kept i p a : bool :=
    let count := nth i shape O in
    mixes count p && below count (fun b => has (nth i kept []) b || Qeq_bool (p b) 0) &&
    each (fixing kept i) (fun s => negb (Qle_bool (weighted count p (reply i s)) (reply i s a))).

  Lemma beats_spec kept i p a :
    beats kept i p a = true -> dominates shape u kept i (fun b => Q2R (p b)) a.
  Proof.
    intros [[M%mixes_spec K]%andb_prop E]%andb_prop. rewrite below_spec in K.
    split; trivial. split.
    - intros b [?%has_spec | ->%eq_spec]%K%Bool.orb_prop; auto using zero_spec.
    - intros s S. apply (each_spec _ _ (fixing_spec _ _ S i)), less_spec in E.
      erewrite weighted_spec; [|intros b; now rewrite <- (deviate_twice s i O b)].
      now rewrite <- (deviate_twice s i O a).
  Qed.

  (** A belief is profiles with weights. A best reply to one is not dominated. *)
  Definition earns (belief : list (profile * Q)) i a : Q :=
    fold_right (fun '(s, w) rest => qadd rest (w * reply i s a)) 0%Q belief.

  Definition justifies kept i a belief : bool :=
    let own := earns belief i a in
    (0 <? length belief) && forallb (fun '(s, w) => among s kept && negb (Qle_bool w 0)) belief &&
    forallb (fun b => Qle_bool (earns belief i b) own) (nth i kept []).

  Lemma justifies_spec kept i a belief p :
    justifies kept i a belief = true -> ~ dominates shape u kept i p a.
  Proof.
    intros [[N%Nat.ltb_lt B]%andb_prop best]%andb_prop ([P T] & K & D).
    set (k := nth i shape O) in *.
    pose (gain l := sum k (fun b => p b * Q2R (earns l i b)) - Q2R (earns l i a)).
    assert (G : gain belief <= 0).
    { apply Rle_minus. rewrite <- Rmult_1_r, <- T, <- sum_scale. apply sum_le. intros b L.
      destruct (K b L) as [I | ->]; [|lra]. rewrite forallb_forall in best.
      apply best, le_spec in I. specialize (P b L). nra. }
    enough (0 <= gain belief /\ ((0 < length belief)%nat -> 0 < gain belief)) by intuition lra.
    clear N best G. unfold gain. induction belief as [|[s w] rest IH].
    - rewrite sum_zero; cbn [earns fold_right]; intros; rewrite zero_spec; split || lra;
      easy || lra.
    - apply andb_prop in B as [[S%among_spec%D W%less_spec]%andb_prop later%IH].
      rewrite (sum_ext _ _ (fun b =>
        p b * Q2R (earns rest i b) + Q2R w * (p b * u i (deviate s i b)))).
      + rewrite sum_add, sum_scale. cbn [earns fold_right]. rewrite qadd_spec, Q2R_mult.
        rewrite zero_spec in W. fold (earns rest i a).
        change (Q2R (reply i s a)) with (u i (deviate s i a)).
        destruct later. split; intros; nra.
      + intros b _. cbn [earns fold_right]. rewrite qadd_spec, Q2R_mult.
        unfold u, payoff, earns, reply, entry. ring.
  Qed.

  (** [beliefs] is indexed by player and strategy. *)
  Fixpoint removes beliefs kept (removed : list (nat * nat * list Q)) surviving : bool :=
    match removed with
    | (i, a, p) :: rest =>
        has (nth i kept []) a && beats (without kept i a) i (gain_entry [p] O) a &&
        removes beliefs (without kept i a) rest surviving
    | [] =>
        (if list_eq_dec profile_dec kept surviving then true else false) &&
        below (length kept) (fun i =>
          forallb (fun a => justifies kept i a (nth a (nth i beliefs []) [])) (nth i kept []))
    end.

  Theorem removal_sound beliefs removed surviving : forall kept,
    removes beliefs kept removed surviving = true -> reduces shape u kept removed surviving.
  Proof.
    induction removed as [|[[i a] p] rest IH]; intros kept.
    - intros [E J]%andb_prop. split; [now destruct list_eq_dec|]. intros i a p A.
      destruct (le_lt_dec (length kept) i) as [|I]; [now rewrite nth_overflow in A|].
      rewrite below_spec in J. apply J in I. rewrite forallb_forall in I.
      eapply justifies_spec, I, A.
    - now intros [[?%has_spec ?%beats_spec]%andb_prop ?%IH]%andb_prop.
  Qed.
End Game.
