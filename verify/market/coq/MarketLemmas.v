(** Welfare, and the potential of a symmetric market. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Export Sums Market MarketAgreement.

Lemma uniform_profile k n a : (a < k)%nat -> is_profile (repeat k n) (repeat a n).
Proof. induction n; constructor; auto. now apply IHn. Qed.

Lemma nth_repeated (k : nat) n : forall i, (i < n)%nat -> nth i (repeat k n) O = k.
Proof. induction n; intros [|i] I; cbn; try easy. apply IHn. lia. Qed.

Section Lemmas.
  Variable m : market.
  Local Notation n := (buyers m).
  Local Notation valid := (is_profile (shape m)).

  Lemma valid_choice s i : valid s -> (i < n)%nat -> (choice s i < orders m)%nat.
  Proof.
    intros S I. rewrite <- (nth_repeated (orders m) n i I). apply choice_lt; trivial.
    now rewrite repeat_length.
  Qed.

  Lemma valid_deviate s i a : valid s -> (i < n)%nat -> (a < orders m)%nat -> valid (deviate s i a).
  Proof. intros. apply deviate_profile; trivial. unfold shape. now rewrite nth_repeated. Qed.

  Lemma own_choice s i a : valid s -> (i < n)%nat -> choice (deviate s i a) i = a.
  Proof. intros S I. apply (deviate_own _ _ S). unfold shape. now rewrite repeat_length. Qed.

  Lemma equilibrium_iff s : equilibrium m s <-> valid s /\
    forall i a, (i < n)%nat -> (a < orders m)%nat -> utility m i (deviate s i a) <= utility m i s.
  Proof.
    unfold equilibrium, is_equilibrium, shape. rewrite repeat_length.
    split; intros [S H]; split; trivial; intros i a I; specialize (H i a I);
      now rewrite nth_repeated in *.
  Qed.

  Lemma others_ext i f g :
    (forall j, (j < n)%nat -> j <> i -> f j = g j) -> others m i f = others m i g.
  Proof. intros H. apply sum_ext. intros j J. destruct (Nat.eqb_spec j i); auto. Qed.

  Lemma utility_is i s : utility m i s =
    gain m i (choice s i) - alpha m * created m i s - (1 - alpha m) * suffered m i s.
  Proof. unfold utility, net_utility. ring. Qed.

  Lemma welfare_is s : welfare m s = sum n (fun i => gain m i (choice s i)) - total_loss m s.
  Proof.
    unfold welfare. rewrite (sum_ext _ _ _ (fun i _ => utility_is i s)), !sum_minus, !sum_scale.
    fold (total_loss m s). replace (sum n (fun i => suffered m i s)) with (total_loss m s); [ring|].
    unfold total_loss, created, suffered, others. rewrite sum_swap.
    apply sum_ext; intros; apply sum_ext; intros. now rewrite Nat.eqb_sym.
  Qed.

  Lemma created_range i s : in_model m -> (i < n)%nat -> valid s -> 0 <= created m i s <= 1.
  Proof.
    intros (_ & _ & L & C) I S. split; auto. apply sum_nonneg. intros j J.
    destruct (Nat.eqb_spec j i); [lra | apply L; auto using valid_choice].
  Qed.

  Lemma total_range s : in_model m -> valid s -> 0 <= total_loss m s <= INR n.
  Proof.
    intros. rewrite <- (Rmult_1_r (INR n)), <- sum_const.
    split; [apply sum_nonneg | apply sum_le]; intros; now apply created_range.
  Qed.

  Definition potential s := sum n (fun i => gain m i (choice s i)) - total_loss m s / 2.

  (** The losses in which buyer i has no part. *)
  Definition apart i s := others m i (fun k => others m i (fun j =>
    if j =? k then 0 else loss m k j (choice s k) (choice s j))).

  Lemma total_loss_split i s : (i < n)%nat ->
    total_loss m s = created m i s + suffered m i s + apart i s.
  Proof.
    intros I. unfold total_loss. rewrite (sum_split _ _ i I), Rplus_assoc. f_equal.
    unfold suffered, apart, others. rewrite <- sum_add. apply sum_ext. intros k K.
    destruct (Nat.eqb_spec k i); [lra|]. unfold created, others. rewrite (sum_split _ _ i I).
    now destruct (Nat.eqb_spec i k); [subst|].
  Qed.

  Hypothesis mirrored : symmetric m.

  Lemma potential_is_exact s i a : valid s -> (i < n)%nat -> (a < orders m)%nat ->
    potential (deviate s i a) - potential s = utility m i (deviate s i a) - utility m i s.
  Proof.
    intros S I A. assert (T := valid_deviate s i a S I A). set (t := deviate s i a) in *.
    assert (E : forall s, valid s -> suffered m i s = created m i s).
    { intros. apply others_ext. intros. apply mirrored; auto using valid_choice. }
    assert (same : forall j, j <> i -> choice t j = choice s j) by apply deviate_other.
    unfold potential. rewrite !utility_is, !(total_loss_split i), !E by trivial.
    rewrite (sum_split n (fun j => gain m j (choice t j)) i I).
    rewrite (sum_split n (fun j => gain m j (choice s j)) i I).
    fold (others m i (fun j => gain m j (choice t j))) (others m i (fun j =>
      gain m j (choice s j))).
    rewrite (others_ext i _ (fun j => gain m j (choice s j))) by (intros; now rewrite same).
    replace (apart i t) with (apart i s); [lra|].
    apply others_ext; intros; apply others_ext; intros. now rewrite !same.
  Qed.

  Lemma potential_maximum : (0 < orders m)%nat ->
    exists s, equilibrium m s /\ forall t, valid t -> potential t <= potential s.
  Proof.
    intros K. destruct (best_profile (shape m) potential valid) as (s & S & top); trivial.
    { exists (repeat O n). now apply uniform_profile. }
    exists s. split; trivial. apply equilibrium_iff. split; trivial. intros i a I A.
    generalize (potential_is_exact s i a S I A) (top _ (valid_deviate s i a S I A)). lra.
  Qed.
End Lemmas.
