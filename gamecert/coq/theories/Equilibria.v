(** Checks mixed equilibria and values, in exact fractions. *)

From Coq Require Import Qreals.
From Gamecert Require Import Sums Fractions.
From Gamecert Require Export Mixtures.

(** Reducing long fractions is slow, so a sum keeps the denominator that its terms share. *)
Definition qadd (x y : Q) : Q :=
  if Pos.eqb (Qden x) (Qden y) then Qnum x + Qnum y # Qden x
  else if Z.eqb (Qnum x) 0 then y else Qred (x + y).

Lemma qadd_spec x y : Q2R (qadd x y) = Q2R x + Q2R y.
Proof.
  unfold qadd. destruct (Pos.eqb_spec (Qden x) (Qden y)) as [E|_].
  - unfold Q2R. cbn. rewrite E, plus_IZR. ring.
  - destruct (Z.eqb_spec (Qnum x) 0) as [E|_]; [unfold Q2R; rewrite E; ring|].
    now rewrite reduced_spec, Q2R_plus.
Qed.

(** What has no weight is not worked out. *)
Fixpoint weighted (n : nat) (p f : nat -> Q) : Q :=
  match n with
  | O => 0%Q
  | S n => if Z.eqb (Qnum (p n)) 0 then weighted n p f else qadd (weighted n p f) (p n * f n)
  end.

Lemma weighted_spec n p f g :
  (forall a, g a = Q2R (p a) * Q2R (f a)) -> sum n g = Q2R (weighted n p f).
Proof.
  intros G. induction n; cbn [sum weighted]; [now rewrite zero_spec|]. rewrite IHn, G.
  destruct (Z.eqb_spec (Qnum (p n)) 0) as [E|_]; [|now rewrite qadd_spec, Q2R_mult].
  unfold Q2R at 2. rewrite E. ring.
Qed.

Definition mixes n p := below n (fun a => Qle_bool 0 (p a)) && Qeq_bool (weighted n p (fun _ =>
  1%Q)) 1.

Lemma mixes_spec n p : mixes n p = true -> is_mixture n (fun a => Q2R (p a)).
Proof.
  intros [N T%eq_spec]%andb_prop. rewrite below_spec in N. split.
  - intros a A%N%le_spec. now rewrite zero_spec in A.
  - rewrite <- one_spec, <- T. apply weighted_spec. intros. rewrite one_spec. ring.
Qed.

Fixpoint qmean (shape : list nat) (x : nat -> nat -> Q) (f : profile -> Q) : Q :=
  match shape with
  | [] => f []
  | k :: rest => weighted k (x O) (fun a => qmean rest (fun i => x (S i)) (fun s => f (a :: s)))
  end.

Lemma qmean_spec shape : forall x f y, (forall i a, y i a = Q2R (x i a)) ->
  mean shape y (fun s => Q2R (f s)) = Q2R (qmean shape x f).
Proof.
  induction shape as [|k rest IH]; intros x f y Y; trivial. apply weighted_spec. intros a.
  rewrite Y. f_equal. now apply IH.
Qed.

Section Game.
  Variables (shape : list nat) (payoffs : list (list Q)).
  Definition entry i s := gain_entry payoffs i (position shape s).

  Definition nash x : bool := below (length shape) (fun i =>
    let own := qmean shape (gain_entry x) (entry i) in
    let pure a j b := if j =? i then if b =? a then 1%Q else 0%Q else gain_entry x j b in
    mixes (nth i shape O) (gain_entry x i) &&
    below (nth i shape O) (fun a => Qle_bool (qmean shape (pure a) (entry i)) own)).

  Lemma nash_spec x : nash x = true -> is_nash shape (payoff shape payoffs) (chances x).
  Proof.
    unfold nash. rewrite below_spec. intros H i [M%mixes_spec B]%H%andb_prop. split; trivial.
    rewrite below_spec in B. intros a A%B%le_spec. unfold payoff.
    erewrite <- !qmean_spec in A; [exact A | easy |]. intros j b. unfold switch.
    destruct (j =? i), (b =? a); now rewrite ?zero_spec, ?one_spec.
  Qed.

  Definition apart x y := existsb (fun i => existsb (fun a =>
    negb (Qeq_bool (gain_entry x i a) (gain_entry y i a))) (seq 0 (nth i shape O)))
    (seq 0 (length shape)).

  Fixpoint equilibria listed : bool :=
    match listed with [] => true | x :: rest =>
      nash x && forallb (apart x) rest && equilibria rest end.

  Theorem equilibria_sound listed : equilibria listed = true -> are_equilibria shape payoffs listed.
  Proof.
    induction listed as [|x rest IH]; [now repeat constructor|].
    intros [[N%nash_spec A]%andb_prop []%IH]%andb_prop. split; constructor; trivial.
    rewrite forallb_forall in A. apply Forall_forall.
    intros y (i & I%in_seq & (a & J%in_seq & D)%existsb_exists)%A%existsb_exists.
    exists i, a. repeat split; try lia. intros E%eq_spec. now rewrite E in D.
  Qed.
End Game.

Definition valued rows columns payoffs x value : bool :=
  let shape := [rows; columns] in
  let both s := (entry shape payoffs 0 s + entry shape payoffs 1 s)%Q in
  forallb (fun s => Qeq_bool (both s) (both [O; O])) (profiles shape) && nash shape payoffs x &&
  Qeq_bool (qmean shape (gain_entry x) (entry shape payoffs O)) value.

Theorem value_sound rows columns payoffs x value :
  valued rows columns payoffs x value = true -> has_value rows columns payoffs x value.
Proof.
  intros [[C N%nash_spec]%andb_prop V%eq_spec]%andb_prop. rewrite forallb_forall in C.
  split; [|split; [trivial | rewrite <- V; now apply qmean_spec]].
  eexists. intros s S%in_profiles%C%eq_spec. rewrite Q2R_plus in S. exact S.
Qed.
