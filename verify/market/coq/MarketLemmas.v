(** Welfare, dominance under independent externality, and the potential of a symmetric market. *)

From Gamecert Require Export Sums MarketStatements MarketAgreement.

Lemma uniform_profile k n a : (a < k)%nat -> is_profile (repeat k n) (repeat a n).
Proof. induction n; constructor; auto. now apply IHn. Qed.

Lemma nth_repeated (k : nat) n : forall i, (i < n)%nat -> nth i (repeat k n) O = k.
Proof. induction n; intros [|i] I; cbn; try easy. apply IHn. lia. Qed.

Lemma listed_profile k (f : nat -> nat) n : forall from,
  (forall i, (i < n)%nat -> (f (from + i) < k)%nat) ->
  is_profile (repeat k n) (map f (seq from n)) /\
  forall i, (i < n)%nat -> choice (map f (seq from n)) i = f (from + i)%nat.
Proof.
  induction n; intros from H; [now split; [constructor|]|].
  destruct (IHn (S from)) as [V C]; [intros; rewrite Nat.add_succ_comm; apply H; lia|]. split.
  - constructor; trivial. rewrite <- (Nat.add_0_r from). apply H. lia.
  - intros [|i] I; [now rewrite Nat.add_0_r|]. rewrite <- Nat.add_succ_comm. apply C. lia.
Qed.

Lemma same_profile k n : forall s t, is_profile (repeat k n) s -> is_profile (repeat k n) t ->
  (forall i, (i < n)%nat -> choice s i = choice t i) -> s = t.
Proof.
  induction n; intros s t V W; inversion_clear V; inversion_clear W; trivial. intros same.
  f_equal; [apply (same O); lia|]. apply IHn; trivial. intros i I. apply (same (S i)). lia.
Qed.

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

  Lemma others_le i f g :
    (forall j, (j < n)%nat -> j <> i -> f j <= g j) -> others m i f <= others m i g.
  Proof. intros H. apply sum_le. intros j J. destruct (Nat.eqb_spec j i); [lra | auto]. Qed.

  Lemma others_is i f : (i < n)%nat -> others m i f = sum n f - f i.
  Proof. intros I. rewrite (sum_split n f i I). unfold others. ring. Qed.

  Lemma others_const i c : (i < n)%nat -> others m i (fun _ => c) = (INR n - 1) * c.
  Proof. intros I. rewrite others_is, sum_const by trivial. ring. Qed.

  Lemma utility_is i s : utility m i s =
    gain m i (choice s i) - alpha m * created m i s - (1 - alpha m) * suffered m i s.
  Proof. unfold utility, net_utility. ring. Qed.

  Lemma all_suffered s : sum n (fun i => suffered m i s) = total_loss m s.
  Proof.
    unfold total_loss, created, suffered, others. rewrite sum_swap.
    apply sum_ext; intros; apply sum_ext; intros. now rewrite Nat.eqb_sym.
  Qed.

  Lemma welfare_is s : welfare m s = sum n (fun i => gain m i (choice s i)) - total_loss m s.
  Proof.
    unfold welfare. rewrite (sum_ext _ _ _ (fun i _ => utility_is i s)), !sum_minus, !sum_scale.
    rewrite all_suffered. fold (total_loss m s). ring.
  Qed.

  Lemma welfare_by_buyer s : welfare m s = sum n (fun i => gain m i (choice s i) - created m i s).
  Proof. now rewrite welfare_is, sum_minus. Qed.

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

  Lemma symmetric_utility i s : valid s -> (i < n)%nat ->
    utility m i s = gain m i (choice s i) - created m i s /\ suffered m i s = created m i s.
  Proof.
    intros S I. enough (E : suffered m i s = created m i s) by (rewrite utility_is, E; lra).
    apply others_ext. intros. apply mirrored; auto using valid_choice.
  Qed.

  Lemma potential_is_exact s i a : valid s -> (i < n)%nat -> (a < orders m)%nat ->
    potential (deviate s i a) - potential s = utility m i (deviate s i a) - utility m i s.
  Proof.
    intros S I A. assert (T := valid_deviate s i a S I A). set (t := deviate s i a) in *.
    assert (E := fun s S => proj2 (symmetric_utility i s S I)).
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

Section Independent.
  Variable m : market.
  Hypothesis separate : independent m.

  Lemma created_is i s : (i < buyers m)%nat -> is_profile (shape m) s ->
    created m i s = others m i (fun j => loss m i j (choice s i) 0).
  Proof. intros. apply others_ext. intros. apply separate; auto using valid_choice. Qed.

  Lemma switching i s a : (i < buyers m)%nat -> is_profile (shape m) s -> (a < orders m)%nat ->
    utility m i (deviate s i a) - utility m i s = effective m i a - effective m i (choice s i).
  Proof.
    intros I S A. rewrite !utility_is, !created_is, (own_choice m) by auto using valid_deviate.
    replace (suffered m i (deviate s i a)) with (suffered m i s).
    - unfold effective, effective_utility. ring.
    - apply others_ext. intros j J D. rewrite (own_choice m), deviate_other by trivial.
      rewrite separate, (separate j i _ a); auto using valid_choice.
  Qed.

  Lemma equilibrium_effective s : equilibrium m s <->
    is_profile (shape m) s /\ forall i, (i < buyers m)%nat -> best m (effective m i) (choice s i).
  Proof.
    rewrite equilibrium_iff. split; intros [S H]; split; trivial.
    - intros i I. split; [now apply valid_choice|]. intros a A.
      generalize (H i a I A) (switching i s a I S A). lra.
    - intros i a I A. generalize (proj2 (H i I) a A) (switching i s a I S A). lra.
  Qed.

  Lemma dominance i : (0 < orders m)%nat -> (i < buyers m)%nat ->
    best_is_dominant m i (effective m i).
  Proof.
    intros K I. split; [now apply greatest_index|]. intros a [A top] s S.
    generalize (switching i s a I S A) (top _ (valid_choice m s i S I)). lra.
  Qed.

  (** At any profile, each buyer wastes at most 1 − α beyond its own gap. *)
  Lemma waste d s t : in_model m -> alpha m <= 1 -> is_profile (shape m) s ->
    is_profile (shape m) t ->
    (forall i, (i < buyers m)%nat -> best m (effective m i) (d i)) ->
    welfare m t - welfare m s <= INR (buyers m) * (1 - alpha m)
      + sum (buyers m) (fun i => effective m i (d i) - effective m i (choice s i)).
  Proof.
    intros model share S T top. rewrite !welfare_by_buyer, <- sum_const, <- sum_add, <- sum_minus.
    apply sum_le. intros i I. generalize (proj2 (top i I) _ (valid_choice m t i T I)).
    generalize (effective m i (d i)). unfold effective, effective_utility.
    rewrite <- !created_is by trivial.
    generalize (created_range m i s model I S) (created_range m i t model I T). intros. nra.
  Qed.

  Lemma equilibrium_within s : in_model m -> alpha m <= 1 -> equilibrium m s ->
    within m (INR (buyers m) * (1 - alpha m)) s.
  Proof.
    intros model share [S top]%equilibrium_effective t T.
    generalize (waste (choice s) s t model share S T top). rewrite sum_minus. lra.
  Qed.
End Independent.
