(** Lemmas on finite sums and profiles. *)

From Coq Require Export Lra Lia.
From Coq Require Import Classical_Prop FinFun.
From Gamecert Require Export Games.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; cbn; intros; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. induction n; cbn; intros; f_equal; auto. Qed.

Lemma sum_add n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; cbn; lra. Qed.

Lemma sum_minus n f g : sum n (fun i => f i - g i) = sum n f - sum n g.
Proof. induction n; cbn; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; cbn; rewrite ?IHn; ring. Qed.

Lemma sum_const n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; cbn [sum]; rewrite ?S_INR, ?IHn; cbn; ring. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. intros H%sum_ext. rewrite H, sum_const. ring. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intros H%sum_le. rewrite sum_const in H. lra. Qed.

Lemma sum_swap n m f : sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; cbn; [rewrite sum_const; ring | now rewrite sum_add, IHn]. Qed.

Lemma sum_split n f i : (i < n)%nat -> sum n f = f i + sum n (fun j => if j =? i then 0 else f j).
Proof.
  induction n; [easy|]. intros I. cbn. destruct (Nat.eqb_spec n i) as [->|].
  - rewrite (sum_ext i (fun j => if j =? i then 0 else f j) f); [lra|].
    intros j J. destruct (Nat.eqb_spec j i); [lia | easy].
  - rewrite IHn by lia. lra.
Qed.

Lemma term_le_sum n f i : (forall j, (j < n)%nat -> 0 <= f j) -> (i < n)%nat -> f i <= sum n f.
Proof.
  intros H I. rewrite (sum_split n f i I).
  enough (0 <= sum n (fun j => if j =? i then 0 else f j)) by lra.
  apply sum_nonneg. intros j J. destruct (j =? i); [lra | auto].
Qed.

Lemma finite_maximum {A} (f : A -> R) (l : list A) : forall P : A -> Prop,
  (forall x, P x -> In x l) -> (exists x, P x) -> exists x, P x /\ forall y, P y -> f y <= f x.
Proof.
  induction l as [|a l IH]; intros P inside [x X]; [now apply inside in X|].
  destruct (classic (P a /\ forall y, P y -> f y <= f a)) as [|beaten]; [eauto|].
  destruct (IH (fun y => P y /\ (P a -> f a < f y))) as (z & [Z above] & top).
  - intros y [Y H]. destruct (inside y Y) as [->|]; trivial. specialize (H Y). lra.
  - destruct (classic (P a)); [|now exists x]. apply NNPP. intros none. apply beaten.
    split; trivial. intros y Y. apply Rnot_lt_le. intro. apply none. now exists y.
  - exists z. split; trivial. intros y Y. apply Rnot_lt_le. intros better.
    apply (Rlt_not_le _ _ better), top. split; trivial. intros H%above. lra.
Qed.

Lemma greatest_index (f : nat -> R) n : (0 < n)%nat ->
  exists a, (a < n)%nat /\ forall b, (b < n)%nat -> f b <= f a.
Proof. intros. apply (finite_maximum f (seq 0 n)); [intros; apply in_seq; lia | eauto]. Qed.

Fixpoint profiles (shape : list nat) : list profile :=
  match shape with
  | [] => [[]]
  | k :: shape => let rest := profiles shape in flat_map (fun a => map (cons a) rest) (seq 0 k)
  end.

Lemma in_profiles shape : forall s, In s (profiles shape) <-> is_profile shape s.
Proof.
  induction shape as [|k shape IH]; intros s; cbn.
  - split; [intros [<-|[]]; constructor | inversion 1; auto].
  - rewrite in_flat_map. setoid_rewrite in_map_iff. setoid_rewrite in_seq. split.
    + intros (a & A & t & <- & T%IH). constructor; [lia | trivial].
    + inversion_clear 1. exists x. split; [lia|]. exists l. now rewrite IH.
Qed.

Lemma best_profile shape (f : profile -> R) (P : profile -> Prop) :
  (forall s, P s -> is_profile shape s) -> (exists s, P s) ->
  exists s, P s /\ forall t, P t -> f t <= f s.
Proof. intros H. apply (finite_maximum f (profiles shape)). intros. now apply in_profiles, H. Qed.

Lemma choice_lt shape s : is_profile shape s ->
  forall i, (i < length shape)%nat -> (choice s i < nth i shape O)%nat.
Proof. induction 1; intros [|i] I; cbn in *; try lia. apply IHForall2. lia. Qed.

Lemma deviate_profile shape s : is_profile shape s ->
  forall i a, (a < nth i shape O)%nat -> is_profile shape (deviate s i a).
Proof. induction 1; intros [|i] a A; cbn in *; constructor; trivial. now apply IHForall2. Qed.

Lemma deviate_own shape s : is_profile shape s ->
  forall i a, (i < length shape)%nat -> choice (deviate s i a) i = a.
Proof. induction 1; intros [|i] a I; cbn in *; try lia. apply IHForall2. lia. Qed.

Lemma deviate_other s : forall i a j, j <> i -> choice (deviate s i a) j = choice s j.
Proof. induction s; intros [|i] b [|j] J; cbn; try easy. apply IHs. lia. Qed.

Lemma deviate_same s : forall i, deviate s i (choice s i) = s.
Proof. induction s; intros [|i]; cbn; f_equal. apply IHs. Qed.
